// One kernel for each thing that --hd-report points out.
#include <heddle.h>
#include <math.h>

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

void weigh(float *bins, int *counts, const int *keys, const float *weights, long n) {
    hd_for(i, n) {
        int key = keys[i];
        while (key > 99) key = key / 7 + 1;
        hd_atomic_add(&counts[key], 1);
        hd_atomic_add(&bins[key], tgammaf(weights[i]));
    }
}

void turn(float (*to)[2], const float (*from)[2], long n) {
    hd_for(i, n) to[i][0] = from[i][1], to[i][1] = -from[i][0];
}
