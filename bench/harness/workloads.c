#include "inputs.h"
#include "references.h"

#define WORKLOAD(id, type, rank, input_count, kind, ...)                                                               \
    const struct workload id##_workload = {.name = #id,                                                                \
                                           .heddle = heddle_##id,                                                      \
                                           .solve = reference_##id,                                                    \
                                           .element = (type),                                                          \
                                           .dimensions = (rank),                                                       \
                                           .inputs = (input_count),                                                    \
                                           .result = (kind),                                                           \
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
WORKLOAD(spmv, FLOAT, 1, 4, ARRAY, .largest_input = 100, .input_length = sparse_length, .arrange = arrange_sparse);
WORKLOAD(nbody, FLOAT, 1, 1, ARRAY, .largest_input = 1000, .tolerance = 1e-3, .input_length = bodies_length,
         .output_length = accelerations_length);
WORKLOAD(table_search, INT, 1, 2, ARRAY, .largest_input = 2000000000, .input_length = search_length,
         .arrange = arrange_search);
WORKLOAD(atomic_histogram, INT, 1, 1, ARRAY, .largest_input = 1 << 20, .output_length = bins_length);
WORKLOAD(histogram, INT, 1, 1, ARRAY, .largest_input = 1 << 20, .output_length = bins_length);
WORKLOAD(transpose, FLOAT, 2, 1, ARRAY, .largest_input = 1 << 20);
WORKLOAD(stride_dot, FLOAT, 1, 2, ONE_VALUE, .largest_input = 3);
WORKLOAD(softmax, FLOAT, 1, 1, ARRAY, .largest_input = 6, .tolerance = 2e-7, .input_length = logits_length,
         .output_length = softmax_length);
WORKLOAD(compaction, INT, 1, 1, ARRAY, .largest_input = 1 << 20, .any_order = true, .needs_scratch = true);
const struct workload empty_launch_workload = {
    .name = "empty_launch", .heddle = heddle_empty_launch, .result = NOTHING};
