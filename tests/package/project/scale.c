#include "scale.h"

#include <heddle.h>

void *scale(long *x, long n) {
    hd_for(i, n) x[i] *= FACTOR;
    return hd_default_queue(hd_current_device());
}
