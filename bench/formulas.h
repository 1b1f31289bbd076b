// Constants and per-element functions that every side shares, so that only the way of running them differs.
#ifndef BENCH_FORMULAS_H
#define BENCH_FORMULAS_H

// OpenCL C and ISPC have no headers, and one name for a function of every type.
#if defined __OPENCL_VERSION__ || defined ISPC
#define expf exp
#define logf log
#define sqrtf sqrt
#else
#include <math.h>
#endif

#if defined __OPENCL_VERSION__
#define fabsf fabs
#elif defined ISPC
#define fabsf abs
#endif

#ifdef __CUDACC__
#define FORMULA static inline __device__
#else
#define FORMULA static inline
#endif

#define STREAM_FACTOR 0.375
#define STENCIL_CENTRE 0.25
#define STENCIL_NEIGHBOUR 0.125
#define COUNTED_VALUE 2
#define SOUGHT_INDEX(n) ((n) / 10 * 7)
#define IS_KEPT(value) ((value) % 2 == 0)
#define SCAN_LENGTH 256
#define MANDELBROT_STEPS 256
#define INTEREST_RATE 0.02f
#define VOLATILITY 0.3f
#define SOFTENING 100.0f
#define TABLE_BITS 16
#define TABLE_SLOTS 65536 // not a shift, since ISPC's widest target makes small literals 16 bits wide
#define BINS 256
#define SOFTMAX_LENGTH 256
// How many blocks a grid-stride loop gets for each compute unit.
#define BLOCKS_PER_UNIT 32

struct body {
    float x, y, z, mass;
};

struct acceleration {
    float x, y, z;
};

// What a body's offset is multiplied by to give its pull.
FORMULA float attraction(float dx, float dy, float dz, float mass) {
    float inverse = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
    return mass * inverse * inverse * inverse;
}

// Where the search for a key begins in a hash table. An empty slot holds 0.
FORMULA int first_slot(int key) { return (int)((unsigned int)key * 2654435761u >> (32 - TABLE_BITS)); }

// The square from -2 - 1.5i to 1 + 1.5i, cut into n × n pixels.
FORMULA int mandelbrot_steps(int column, int row, int n) {
    float pixel = 3.0f / (float)n;
    float cx = (float)column * pixel - 2.0f, cy = (float)row * pixel - 1.5f;
    float x = 0, y = 0;
    int steps = 0;
    while (steps < MANDELBROT_STEPS && x * x + y * y <= 4.0f) {
        float next_x = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next_x;
        steps++;
    }
    return steps;
}

// The normal distribution function, by Abramowitz and Stegun's formula 26.2.17.
FORMULA float normal_distribution(float d) {
    float k = 1.0f / (1.0f + 0.2316419f * fabsf(d));
    float series =
        k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    float tail = 0.39894228f * expf(-0.5f * d * d) * series;
    return d > 0 ? 1.0f - tail : tail;
}

// What a European call option is worth.
FORMULA float call_price(float price, float strike, float years) {
    float spread = VOLATILITY * sqrtf(years);
    float d = (logf(price / strike) + (INTEREST_RATE + 0.5f * VOLATILITY * VOLATILITY) * years) / spread;
    return price * normal_distribution(d) - strike * expf(-INTEREST_RATE * years) * normal_distribution(d - spread);
}

#endif
