// Not every iteration assigns before it reads.
#include <heddle.h>

int main(void) {
    long *out = hd_new(long, 10), scratch = 0;
    hd_for(i, 10) {
        if (i % 2) scratch = i; // error: scratch
        out[i] = scratch;
    }
}
