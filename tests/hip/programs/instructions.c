// What the stand-in cannot show, because it runs the IR on memory that is sequentially consistent.
#include <heddle.h>
#include <math.h>
#include <stdatomic.h>

// A fence reaches the whole device, and no further.
// CHECK-LABEL: _fence_{{.*}}>:
// CHECK: global_store
// GFX942: buffer_wbl2 sc1
// GFX90A-NOT: buffer_wbl2
// GFX90A: s_waitcnt vmcnt(0)
// GFX11: s_waitcnt_vscnt null, 0x0
// GFX90A: buffer_wbinvl1_vol
// GFX942: buffer_inv sc1
// GFX11: buffer_gl1_inv
// GFX12: s_wait_storecnt 0x0
// GFX12: global_inv scope:SCOPE_DEV
// CHECK: global_store
void fence(int *data, int *flags) {
    hd_for(i, 64) {
        data[i] = 1;
        hd_fence();
        flags[i] = 1;
    }
}

// What is read after an acquiring load does not come from the scalar cache, although its address is uniform.
// CHECK-LABEL: _acquire_{{.*}}>:
// GFX90A: global_load_dword {{.*}} glc
// GFX942: global_load_dword {{.*}} sc1
// GFX11: global_load_b32 {{.*}} glc
// GFX12: global_load_b32 {{.*}} scope:SCOPE_DEV
// CHECK: {{buffer_.*inv|global_inv}}
// CHECK: global_load_{{dwordx2|b64}}
void acquire(atomic_int *flag, const long *data, long *out) {
    hd_launch(1, 64)
        if (atomic_load_explicit(flag, memory_order_acquire)) out[hd_lane()] = *data;
}

// Nor does what a wave that has finished wrote before a barrier, although no path leads from that store to the load.
// CHECK-LABEL: _after_finisher_{{.*}}>:
// CHECK: s_barrier
// CHECK: global_load_{{dword|b32}}
// CHECK: s_endpgm
void after_finisher(int *x, int *out) {
    hd_launch(64, 128) {
        if (hd_warp_idx() == 1) {
            x[hd_block_idx().x] = 7;
            continue;
        }
        hd_barrier();
        out[hd_global_idx().x] = x[hd_block_idx().x];
    }
}

// On gfx90a the instruction for a float does nothing on pinned or unified memory.
// CHECK-LABEL: _add_{{.*}}>:
// GFX90A-NOT: global_atomic_add_f32
// GFX90A: global_atomic_cmpswap
// CHECK: s_endpgm
void add(float *sums, const int *where) {
    hd_for(i, 64) hd_atomic_add(&sums[where[i]], 1);
}

// Only an addition is one instruction on all kinds of memory.
// CHECK-LABEL: _subtract_{{.*}}>:
// CHECK-NOT: cmpswap
// CHECK: global_atomic_add
// CHECK-NOT: cmpswap
// CHECK: s_endpgm
void subtract(int *counts, const int *where) {
    hd_for(i, 64) hd_atomic_sub(&counts[where[i]], where[i]);
}

// Only one expression is fused, and division is the exact sequence.
// CHECK-LABEL: _rounding_{{.*}}>:
// CHECK-NOT: v_{{fma|mad|mac}}{{.*}}_f32
// CHECK: v_mul_f32
// CHECK-NOT: v_{{fma|mad|mac}}{{.*}}_f32
// CHECK: v_add_f32
// CHECK: v_div_fixup_f32
void rounding(float *x, float a, float b) {
    hd_launch(1, 64) {
        float product = x[hd_lane()] * a;
        x[hd_lane()] = a / (product + b);
    }
}

// A barrier waits for shared memory, and lanes that have finished leave the wave on.
// CHECK-LABEL: _barrier_{{.*}}>:
// CHECK: ds_{{write|store}}_b32
// CHECK: {{s_waitcnt .*lgkmcnt\(0\)|s_wait_.*dscnt 0x0}}
// CHECK: s_barrier
// GFX12-SAME: _signal -1
// GFX12: s_barrier_wait
// GFX12: global_inv scope:SCOPE_SE
// GFX11: buffer_gl0_inv
// CHECK: ds_{{read|load}}_b32
void barrier(int *x, int n) {
    hd_launch(1, 256) {
        hd_shared int part[256];
        long t = hd_thread_idx().x;
        if (t >= n) continue;
        part[t] = x[t];
        hd_barrier();
        x[t] = part[n - 1 - t];
    }
}

// CHECK-LABEL: _shuffle_{{.*}}>:
// HALVES-DAG: v_permlane64_b32
// HALVES-DAG: ds_bpermute_b32
// CHECK-DAG: ds_bpermute_b32
void shuffle(int *x) {
    hd_launch(1, 64) x[hd_lane()] = hd_shfl(hd_lane(), x[hd_lane()]);
}
