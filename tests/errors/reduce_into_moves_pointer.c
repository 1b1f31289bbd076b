#include <heddle.h>

void add_up(float *bins) {
    hd_reduce_into(+, bins, 4) hd_for(i, 10) *bins++ += 1; // error: local pointer variable
}
