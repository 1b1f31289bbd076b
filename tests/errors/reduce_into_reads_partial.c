#include <heddle.h>

void add_up(float *total, float *x) {
    hd_reduce_into(+, total) hd_for(i, 10) x[i] = *total += x[i]; // error: partial result
}
