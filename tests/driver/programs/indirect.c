// One kernel for each thing that --hd-report points out.
#include <heddle.h>

void pick(float *to, const float *from, const int *order, long n) {
    hd_for(i, n) to[i] = from[order[i]];
}

void place(float *to, const float *from, const int *order, long n) {
    hd_for(i, n) to[order[i]] = from[i];
}

void clear_triangle(float *to, long n) {
    hd_for(i, n) {
        hd_for(k, i) to[i * n + k] = 0;
    }
}
