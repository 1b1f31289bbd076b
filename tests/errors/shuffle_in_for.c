#include <heddle.h>

static long neighbour(long x) {
    return hd_shfl_xor(x, 1); // error: hd_shfl_xor
}

int main(void) {
    long *out = hd_new(long, 10);
    hd_for(i, 10) out[i] = neighbour(i); // note: neighbour, hd_launch
}
