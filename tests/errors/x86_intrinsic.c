#include <emmintrin.h>
#include <heddle.h>

static int byte_signs(long x) {
    return _mm_movemask_epi8(_mm_set1_epi64x(x)); // error: intrinsic
}

int main(void) { return hd_eval(byte_signs(1)); } // note: byte_signs
