// Clang itself refuses this file.
#include <heddle.h>

void fold(float *x, long double *wide) {
    hd_launch(1, 32) {
        x[0] = hd_warp_reduce(-, x[0]);          // error: hd_warp_reduce, has no operator
        x[1] = hd_block_inclusive_scan(^, x[1]); // error: hd_block_inclusive_scan, cannot apply
        wide[0] = hd_warp_reduce(+, wide[0]);    // error: hd_warp_reduce, cannot apply
    }
}
