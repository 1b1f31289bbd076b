// The rows of the comparison on the CPU.
#include "algorithms/peers.h"
#include "harness/peer.h"

enum { K = 1 << 10, M = 1 << 20 };

// An algorithm has a row for each library, so the goal holds against the fastest. Ten times the size has no goal.
// clang-format off
#define ALGORITHM_ROWS(name, workload, goal)                                                                           \
    {name "-stl", "16M int", &workload##_workload, stl_##workload, 16 * M, goal, WAIT_FOR_EACH},                       \
    {name "-thrust-omp", "16M int", &workload##_workload, thrust_omp_##workload, 16 * M, goal, WAIT_FOR_EACH},         \
    {name "-thrust-tbb", "16M int", &workload##_workload, thrust_tbb_##workload, 16 * M, goal, WAIT_FOR_EACH},         \
    {name "-large-stl", "160M int", &workload##_workload, stl_##workload, 160 * M, 0, WAIT_FOR_EACH}
// clang-format on

// Every call is complete before the next, as a parallel region is.
const struct row rows[] = {
    {"stream-copy-cache", "64K double", &stream_copy_workload, openmp_stream_copy, 64 * K, 0.8, WAIT_FOR_EACH},
    {"stream-scale-cache", "64K double", &stream_scale_workload, openmp_stream_scale, 64 * K, 0.8, WAIT_FOR_EACH},
    {"stream-add-cache", "64K double", &stream_add_workload, openmp_stream_add, 64 * K, 0.8, WAIT_FOR_EACH},
    {"stream-triad-cache", "64K double", &stream_triad_workload, openmp_stream_triad, 64 * K, 0.8, WAIT_FOR_EACH},
    {"stream-dot-cache", "64K double", &stream_dot_workload, openmp_stream_dot, 64 * K, 0.8, WAIT_FOR_EACH},
    {"stream-copy-memory", "32M double", &stream_copy_workload, openmp_stream_copy, 32 * M, 0.8, WAIT_FOR_EACH},
    {"stream-scale-memory", "32M double", &stream_scale_workload, openmp_stream_scale, 32 * M, 0.8, WAIT_FOR_EACH},
    {"stream-add-memory", "32M double", &stream_add_workload, openmp_stream_add, 32 * M, 0.8, WAIT_FOR_EACH},
    {"stream-triad-memory", "32M double", &stream_triad_workload, openmp_stream_triad, 32 * M, 0.8, WAIT_FOR_EACH},
    {"stream-dot-memory", "32M double", &stream_dot_workload, openmp_stream_dot, 32 * M, 0.8, WAIT_FOR_EACH},
    {"stencil-2d-cache", "512^2 double", &stencil_2d_workload, openmp_stencil_2d, 512, 0.8, WAIT_FOR_EACH},
    {"stencil-2d-memory", "4096^2 double", &stencil_2d_workload, openmp_stencil_2d, 4096, 0.8, WAIT_FOR_EACH},
    {"stencil-3d-cache", "64^3 double", &stencil_3d_workload, openmp_stencil_3d, 64, 0.8, WAIT_FOR_EACH},
    {"stencil-3d-memory", "256^3 double", &stencil_3d_workload, openmp_stencil_3d, 256, 0.8, WAIT_FOR_EACH},
    {"stencil-array-cache", "64^3 double", &stencil_arrays_workload, openmp_stencil_3d, 64, 0.8, WAIT_FOR_EACH},
    {"stencil-array-memory", "256^3 double", &stencil_arrays_workload, openmp_stencil_3d, 256, 0.8, WAIT_FOR_EACH},
    {"count-cache", "1M int", &count_workload, openmp_count, M, 0.6, WAIT_FOR_EACH},
    {"count-memory", "16M int", &count_workload, openmp_count, 16 * M, 0.6, WAIT_FOR_EACH},
    {"mandelbrot", "1024^2 float", &mandelbrot_workload, openmp_mandelbrot, 1024, 4, WAIT_FOR_EACH},
    {"shuffle-sum", "1M int", &shuffle_sum_workload, openmp_shuffle_sum, M, 0.2, WAIT_FOR_EACH},
    {"tree-dot", "1M float", &tree_dot_workload, openmp_tree_dot, M, 0.1, WAIT_FOR_EACH},
    {"empty-launch", "", &empty_launch_workload, openmp_empty_launch, 0, 0.2, WAIT_FOR_EACH},
    {"black-scholes", "1M float", &black_scholes_workload, openmp_black_scholes, M, 0, WAIT_FOR_EACH},
    {"tiled-matmul", "1024^2 float", &matmul_workload, openmp_matmul, 1024, 0, WAIT_FOR_EACH},
    ALGORITHM_ROWS("count", count, 1),
    ALGORITHM_ROWS("find", find, 1),
    ALGORITHM_ROWS("sum", sum_ints, 1),
    ALGORITHM_ROWS("scan", scan, 1.2),
    ALGORITHM_ROWS("copy-if", copy_if, 5),
    {"sort-thrust-omp", "16M int", &sort_workload, thrust_omp_sort, 16 * M, 3, WAIT_FOR_EACH},
    {"sort-thrust-tbb", "16M int", &sort_workload, thrust_tbb_sort, 16 * M, 3, WAIT_FOR_EACH},
    {"sort-highway", "16M int", &sort_workload, highway_sort, 16 * M, 1, WAIT_FOR_EACH},
    {"sort-large-highway", "160M int", &sort_workload, highway_sort, 160 * M, 0, WAIT_FOR_EACH},
};

const int row_count = sizeof rows / sizeof *rows;
