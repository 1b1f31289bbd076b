// Masks are constants in uniform code, and cost one vote where lanes part.
#include <heddle.h>

// CHECK-LABEL: .entry hd{{.*}}_uniform_code
// CHECK: .maxntid 1024
// CHECK-NOT: {{vote|activemask}}
// CHECK: shfl.sync.bfly.b32 {{.*}}, 1, 31, -1;
// CHECK: shfl.sync.up.b32 {{.*}}, 2, 6144, -1;
// CHECK: shfl.sync.down.b32 {{.*}}, 4, 31, -1;
// CHECK: shfl.sync.idx.b32 {{.*}}, 3, 31, -1;
// CHECK-NOT: {{vote|activemask}}
void uniform_code(int *x, long n, int block, int rounds) {
    hd_launch(9, block) {
        long i = hd_global_idx().x;
        if (i >= n) continue;
        int v = x[i] > 0 ? x[i + n] : 0;
        v += hd_shfl_xor(v, 1);
        if (hd_warp_idx() == 2) v += hd_shfl_up(v, 2, 8);
        if (hd_thread_idx().x < 64) v += hd_shfl_down(v, 4);
        for (int round = 0; round < rounds; round++) v += hd_shfl(v, 3);
        x[i] = v;
    }
}

// CHECK-LABEL: .entry hd{{.*}}_parting
// CHECK: vote.sync.ballot.b32 [[MASK:%r[0-9]+]], {{.*}}, -1;
// CHECK-NOT: vote
// CHECK: shfl.sync.bfly.b32 {{.*}}, [[MASK]];
// CHECK-NOT: vote
// CHECK: shfl.sync.bfly.b32 {{.*}}, -1;
void parting(int *x) {
    hd_launch(1, 32) {
        int v = x[hd_lane()];
        if (v > 0) v += hd_shfl_xor(v, 2);
        x[hd_lane()] = hd_shfl_xor(v, 1);
    }
}

// CHECK-LABEL: .entry hd{{.*}}_uniform_barrier
// CHECK: bar.sync
void uniform_barrier(int *x) {
    hd_launch(9, 64) {
        if (hd_block_idx().x) hd_barrier();
        x[hd_global_idx().x] = 1;
    }
}

// The aligned form would promise that no thread passes it by.
// CHECK-LABEL: .entry hd{{.*}}_divergent_barrier
// CHECK: barrier.sync
void divergent_barrier(int *x) {
    hd_launch(9, 64) {
        if (x[hd_global_idx().x]) hd_barrier();
        x[hd_global_idx().x] = 1;
    }
}
