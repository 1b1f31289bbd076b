// Where all threads provably take part, a collective has no code for absent ones. Elsewhere that code stays a loop.
#include <heddle.h>

// CHECK-LABEL: .entry hd{{.*}}_whole_block
// CHECK-NOT: {{vote|atom|shfl}}
// CHECK-COUNT-5: shfl.sync.bfly.b32 {{.*}}, 31, -1;
// CHECK-NOT: {{vote|atom|shfl}}
// CHECK-COUNT-2: bar.sync
// CHECK-NOT: {{vote|atom|shfl|bar.sync}}
void whole_block(float *x) {
    hd_launch(9, 128) x[hd_global_idx().x] = hd_block_reduce(+, x[hd_global_idx().x]);
}

// CHECK-LABEL: .entry hd{{.*}}_some_lanes
// CHECK: vote.sync.ballot
// CHECK-COUNT-6: shfl.sync
// CHECK-NOT: shfl
void some_lanes(float *x) {
    hd_launch(9, 128) {
        float *own = &x[hd_global_idx().x];
        if (*own > 0) *own = hd_warp_reduce(+, *own);
    }
}
