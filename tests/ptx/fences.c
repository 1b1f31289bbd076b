// Atomics are relaxed and device-wide unless they ask for more, and then they get fences.
#include <heddle.h>
#include <stdatomic.h>

// CHECK: .version 6.0
// CHECK-NEXT: .target sm_70{{$}}

// CHECK-LABEL: .entry hd{{.*}}_relaxed
// CHECK-NOT: {{fence|membar|\.cas}}
// CHECK: atom.global.add.u32
// CHECK-NOT: {{fence|membar|\.cas}}
// CHECK: atom.global.add.f64
// CHECK-NOT: {{fence|membar|\.cas}}
void relaxed(int *count, double *total) {
    hd_for(i, 99) {
        hd_atomic_add(count, 1);
        hd_atomic_sub(total, (double)i);
    }
}

// CHECK-LABEL: .entry hd{{.*}}_publishing
// CHECK: st.global
// CHECK: fence.sc.gpu
// CHECK: atom.global.add.u32
void publishing(int *data, int *count) {
    hd_for(i, 99) {
        data[i] = 1;
        hd_fence();
        hd_atomic_add(count, 1);
    }
}

// CHECK-LABEL: .entry hd{{.*}}_sequential
// CHECK: fence.sc.gpu
// CHECK-NEXT: atom.global.add.u32
// CHECK-NEXT: fence.acq_rel.gpu
void sequential(atomic_int *count) {
    hd_for(i, 99) atomic_fetch_add(count, 1);
}

// CHECK-LABEL: .entry hd{{.*}}_releasing
// CHECK: fence.acq_rel.gpu
// CHECK-NEXT: atom.global.exch.b32
// CHECK-NOT: fence
void releasing(atomic_int *flag) {
    hd_for(i, 99) atomic_exchange_explicit(flag, 1, memory_order_release);
}

// CHECK-LABEL: .entry hd{{.*}}_acquiring
// CHECK-NOT: fence
// CHECK: atom.global.or.b32
// CHECK-NEXT: fence.acq_rel.gpu
void acquiring(atomic_int *flag) {
    hd_for(i, 99) atomic_fetch_or_explicit(flag, 1, memory_order_acquire);
}

// CHECK-LABEL: .entry hd{{.*}}_passing_on
// CHECK: ld.acquire.gpu.global
// CHECK: st.release.gpu.global
void passing_on(atomic_int *flags) {
    hd_for(i, 99)
        atomic_store_explicit(flags + 99 + i, atomic_load_explicit(flags + i, memory_order_acquire),
                              memory_order_release);
}

// A block's result is out before its ticket, and the last block reads the others' after its own.
// CHECK-LABEL: .entry hd{{.*}}_reducing
// CHECK: st.global
// CHECK: fence.acq_rel.gpu
// CHECK-NEXT: atom.global.add.u32
// CHECK: fence.acq_rel.gpu
float reducing(const float *x, long n) {
    float total = 0;
    hd_reduce(+, total) hd_for(i, n) total += x[i];
    return total;
}
