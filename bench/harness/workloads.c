#include "references.h"

#define WORKLOAD(name, type, rank, input_count, kind, ...)                                                             \
    const struct workload name##_workload = {.heddle = heddle_##name,                                                  \
                                             .solve = reference_##name,                                                \
                                             .element = (type),                                                        \
                                             .dimensions = (rank),                                                     \
                                             .inputs = (input_count),                                                  \
                                             .result = (kind),                                                         \
                                             __VA_ARGS__}

WORKLOAD(stream_copy, DOUBLE, 1, 1, ARRAY, .largest_input = 1000);
WORKLOAD(stream_scale, DOUBLE, 1, 1, ARRAY, .largest_input = 1000);
WORKLOAD(stream_add, DOUBLE, 1, 2, ARRAY, .largest_input = 1000);
WORKLOAD(stream_triad, DOUBLE, 1, 2, ARRAY, .largest_input = 1000);
WORKLOAD(stream_dot, DOUBLE, 1, 2, ONE_VALUE, .largest_input = 1000);
WORKLOAD(stencil_2d, DOUBLE, 2, 1, ARRAY, .largest_input = 1000);
WORKLOAD(stencil_3d, DOUBLE, 3, 1, ARRAY, .largest_input = 1000);
WORKLOAD(stencil_arrays, DOUBLE, 3, 1, ARRAY, .largest_input = 1000);
WORKLOAD(count, INT, 1, 1, ONE_VALUE, .largest_input = 10);
WORKLOAD(count_bytes, INT, 1, 1, ONE_VALUE, .largest_input = 1000);
WORKLOAD(find, INT, 1, 1, ONE_VALUE, .largest_input = 2000000000);
WORKLOAD(sum_ints, INT, 1, 1, ONE_VALUE, .largest_input = 10);
WORKLOAD(scan, INT, 1, 1, ARRAY, .largest_input = 10);
WORKLOAD(copy_if, INT, 1, 1, ARRAY, .largest_input = 1000);
// No key is negative, because Thrust 3.0.1 misorders those on the host.
WORKLOAD(sort, INT, 1, 1, ARRAY, .largest_input = 2147483647);
WORKLOAD(sum_floats, FLOAT, 1, 1, ONE_VALUE, .largest_input = 3);
WORKLOAD(sum_doubles, DOUBLE, 1, 1, ONE_VALUE, .largest_input = 1000);
// At the set's edge one rounding changes the count, and compilers fuse different multiplications.
// Fused or not, 0.12 to 0.13% of the pixels differ from the reference in double.
WORKLOAD(mandelbrot, INT, 2, 0, ARRAY, .outliers = 0.002);
WORKLOAD(shuffle_sum, INT, 1, 1, ONE_VALUE, .largest_input = 30);
WORKLOAD(block_scan, INT, 1, 1, ARRAY, .largest_input = 1000);
WORKLOAD(tree_dot, FLOAT, 1, 2, ONE_VALUE, .largest_input = 3);
WORKLOAD(black_scholes, FLOAT, 1, 3, ARRAY, .largest_input = 30, .tolerance = 1e-4);
WORKLOAD(matmul, FLOAT, 2, 2, ARRAY, .largest_input = 100);
const struct workload empty_launch_workload = {.heddle = heddle_empty_launch, .result = NOTHING};
