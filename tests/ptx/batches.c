// A thread that runs several iterations loads for all of them before it stores for any.
#include <heddle.h>

// CHECK-LABEL: .entry hd{{.*}}_copy_{{[0-9]+}}_batched
// CHECK: ld.global.b32
// CHECK-NOT: st.global
// CHECK: ld.global.b32
// CHECK-NOT: st.global
// CHECK: ld.global.b32
// CHECK-NOT: st.global
// CHECK: ld.global.b32
// CHECK: st.global.b32
void copy(float *to, const float *from, long n) {
    hd_for(i, n) to[i] = from[i];
}

// CHECK-LABEL: .entry hd{{.*}}_copy_and_add
// CHECK: ld.global.b32
// CHECK-NOT: st.global
// CHECK: ld.global.b32
// CHECK-NOT: st.global
// CHECK: ld.global.b32
// CHECK-NOT: st.global
// CHECK: ld.global.b32
// CHECK: st.global.b32
float copy_and_add(float *to, const float *from, long n) {
    float sum = 0;
    hd_reduce(+, sum) hd_for(i, n) sum += to[i] = from[i];
    return sum;
}
