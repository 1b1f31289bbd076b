// No store cuts down a register that holds a floating-point result, which ptxas would convert to an integer.
#include <heddle.h>
#include <string.h>

// CHECK-LABEL: .entry hd{{.*}}_byte_of_a_float
// CHECK: cvt.u16.u32 low0, %r{{[0-9]+}}; st.global.b8 {{.*}}, low0;
void byte_of_a_float(char *to, const float *from) {
    hd_launch(1, 32) memcpy(to + hd_lane(), &(float){from[hd_lane()] + 1}, 1);
}

// CHECK-LABEL: .entry hd{{.*}}_half_of_a_double
// CHECK: cvt.u32.u64 low0, %rd{{[0-9]+}}; st.global.b32 {{.*}}, low0;
void half_of_a_double(int *to, const double *from) {
    hd_launch(1, 32) memcpy(to + hd_lane(), &(double){from[hd_lane()] + 1}, sizeof *to);
}
