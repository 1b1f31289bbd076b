#include <heddle.h>

int main(void) {
    long *out = hd_new(long, 10);
    hd_for(i, 10) out[i] = hd_block_reduce(+, i); // error: hd_block_reduce, hd_launch
}
