// The table's rows.
#include "references.h"

#define KERNELS(name) .kernels = {[HEDDLE] = heddle_##name, [OPENMP] = openmp_##name}
#define WORKLOAD(name, type, rank, input_count, kind, ...)                                                             \
    static const struct workload name = {KERNELS(name),        .solve = reference_##name, .element = (type),           \
                                         .dimensions = (rank), .inputs = (input_count),   .result = (kind),            \
                                         __VA_ARGS__}

WORKLOAD(stream_copy, DOUBLE, 1, 1, ARRAY, .largest_input = 1000);
WORKLOAD(stream_scale, DOUBLE, 1, 1, ARRAY, .largest_input = 1000);
WORKLOAD(stream_add, DOUBLE, 1, 2, ARRAY, .largest_input = 1000);
WORKLOAD(stream_triad, DOUBLE, 1, 2, ARRAY, .largest_input = 1000);
WORKLOAD(stream_dot, DOUBLE, 1, 2, ONE_VALUE, .largest_input = 1000);
WORKLOAD(stencil_2d, DOUBLE, 2, 1, ARRAY, .largest_input = 1000);
WORKLOAD(stencil_3d, DOUBLE, 3, 1, ARRAY, .largest_input = 1000);
WORKLOAD(count, INT, 1, 1, ONE_VALUE, .largest_input = 10);
// At the set's edge one rounding changes the count, and compilers fuse different multiplications.
// Fused or not, 0.12 to 0.13% of the pixels differ from the reference in double.
WORKLOAD(mandelbrot, INT, 2, 0, ARRAY, .outliers = 0.002);
WORKLOAD(shuffle_sum, INT, 1, 1, ONE_VALUE, .largest_input = 1000);
WORKLOAD(tree_dot, FLOAT, 1, 2, ONE_VALUE, .largest_input = 3);
WORKLOAD(black_scholes, FLOAT, 1, 3, ARRAY, .largest_input = 30, .tolerance = 1e-4);
WORKLOAD(matmul, FLOAT, 2, 2, ARRAY, .largest_input = 100);
static const struct workload empty_launch = {KERNELS(empty_launch), .result = NOTHING};

enum { K = 1 << 10, M = 1 << 20 };

const struct row rows[] = {
    {"stream-copy-cache", "64K double", &stream_copy, 64 * K, 0.8},
    {"stream-scale-cache", "64K double", &stream_scale, 64 * K, 0.8},
    {"stream-add-cache", "64K double", &stream_add, 64 * K, 0.8},
    {"stream-triad-cache", "64K double", &stream_triad, 64 * K, 0.8},
    {"stream-dot-cache", "64K double", &stream_dot, 64 * K, 0.8},
    {"stream-copy-memory", "32M double", &stream_copy, 32 * M, 0.8},
    {"stream-scale-memory", "32M double", &stream_scale, 32 * M, 0.8},
    {"stream-add-memory", "32M double", &stream_add, 32 * M, 0.8},
    {"stream-triad-memory", "32M double", &stream_triad, 32 * M, 0.8},
    {"stream-dot-memory", "32M double", &stream_dot, 32 * M, 0.8},
    {"stencil-2d-cache", "512^2 double", &stencil_2d, 512, 0.8},
    {"stencil-2d-memory", "4096^2 double", &stencil_2d, 4096, 0.8},
    {"stencil-3d-cache", "64^3 double", &stencil_3d, 64, 0.8},
    {"stencil-3d-memory", "256^3 double", &stencil_3d, 256, 0.8},
    {"count-cache", "1M int", &count, M, 0.6},
    {"count-memory", "16M int", &count, 16 * M, 0.6},
    {"mandelbrot", "1024^2 float", &mandelbrot, 1024, 4},
    {"shuffle-sum", "1M int", &shuffle_sum, M, 0.2},
    {"tree-dot", "1M float", &tree_dot, M, 0.1},
    {"empty-launch", "", &empty_launch, 0, 0.2},
    {"black-scholes", "1M float", &black_scholes, M, 0},
    {"tiled-matmul", "1024^2 float", &matmul, 1024, 0},
};

const int row_count = sizeof rows / sizeof *rows;
