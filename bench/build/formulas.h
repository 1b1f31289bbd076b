// What the ten kernels compute. Heddle's, CUDA's and the checker's serial loops share these.
#pragma once

#include <math.h>

#ifdef __CUDACC__
#define FORMULA static inline __device__
#else
#define FORMULA static inline
#endif

enum { TILE = 16, LANES = 32, BLOCK_THREADS = 256, BINS = 64 };

// Each array has n elements, which are also a square and a cube. `index` holds numbers below n.
struct data {
    int n, side, edge;
    const float *a, *b;
    const int *index;
    float *out;
};

// A file includes its ten kernels several times. COPY is in their names and their arithmetic, so no two are the same.
#define JOIN(name, copy) name##_##copy
#define NAME_IN(name, copy) JOIN(name, copy)
#define NAME(name) NAME_IN(name, COPY)

FORMULA float five_points(const float *a, long at, long side, float weight) {
    return weight * a[at] + a[at - 1] + a[at + 1] + a[at - side] + a[at + side];
}

FORMULA float seven_points(const float *a, long at, long edge, float weight) {
    return five_points(a, at, edge, weight) + a[at - edge * edge] + a[at + edge * edge];
}

FORMULA float sparse_row(const float *a, const int *index, long row, float sum) {
    for (long k = row - row % 8; k <= row; k++) sum += a[index[k]];
    return sum;
}

FORMULA float damped(float x, float y, float rate) { return expf(-x / rate) * sqrtf(x * x + y * y); }

FORMULA int halvings(float x, int most) {
    int count = 0;
    for (; x > 1 && count < most; count++) x /= 2;
    return count;
}
