#include "rows.h"

enum { K = 1 << 10, M = 1 << 20 };

const char *const size_names[SIZE_COUNT] = {"small", "large"};

// A small size has at most 8 MiB of data, and a large one at least ten times its row's small one.
const struct row rows[] = {
    {"stream-copy", &stream_copy_workload, LOOP, {64 * K, 8 * M}},
    {"stream-scale", &stream_scale_workload, LOOP, {64 * K, 8 * M}},
    {"stream-add", &stream_add_workload, LOOP, {64 * K, 8 * M}},
    {"stream-triad", &stream_triad_workload, LOOP, {64 * K, 8 * M}},
    {"stream-dot", &stream_dot_workload, LOOP, {64 * K, 8 * M}},
    {"stencil-2d", &stencil_2d_workload, LOOP, {512, 3072}},
    {"stencil-3d", &stencil_3d_workload, LOOP, {64, 208}},
    {"stencil-array", &stencil_arrays_workload, LOOP, {64, 208}},
    {"spmv", &spmv_workload, LOOP | INTENSE, {16 * K, M}},
    {"n-body", &nbody_workload, LOOP | INTENSE, {512, 5 * K}},
    {"mandelbrot", &mandelbrot_workload, LOOP | INTENSE, {256, 1024}},
    {"black-scholes", &black_scholes_workload, LOOP | INTENSE, {64 * K, 4 * M}},
    {"table-search", &table_search_workload, LOOP | INTENSE, {64 * K, 2 * M}},
    {"atomic-histogram", &atomic_histogram_workload, LOOP, {64 * K, M}},

    {"shared-histogram", &histogram_workload, BLOCKS, {256 * K, 4 * M}},
    {"tiled-transpose", &transpose_workload, BLOCKS, {512, 3072}},
    {"tiled-matmul", &matmul_workload, BLOCKS | TILED, {256, 1024}},
    {"tree-dot", &tree_dot_workload, BLOCKS | TREE, {M, 16 * M}},
    {"grid-stride-dot", &stride_dot_workload, BLOCKS | GRID_STRIDE, {M, 16 * M}},
    {"shuffle-sum", &shuffle_sum_workload, SHUFFLES, {M, 16 * M}},
    {"shuffle-scan", &block_scan_workload, SHUFFLES, {M, 16 * M}},
    {"warp-softmax", &softmax_workload, SHUFFLES, {K, 32 * K}},
    {"ballot-compaction", &compaction_workload, SHUFFLES, {M, 16 * M}},

    {"launch-empty", &empty_launch_workload, EMPTY, {1, 0}},
    {"launch-100", &stream_triad_workload, SHORT, {100, 0}},

    {"hd_count", &count_workload, ALGORITHM, {M, 16 * M}},
    {"hd_find", &find_workload, ALGORITHM, {M, 16 * M}},
    {"hd_sum", &sum_ints_workload, ALGORITHM, {M, 16 * M}},
    {"hd_inclusive_scan", &scan_workload, ALGORITHM, {M, 16 * M}},
    {"hd_copy_if", &copy_if_workload, ALGORITHM, {M, 16 * M}},
    {"hd_sort", &sort_workload, ALGORITHM, {M, 16 * M}},
};

const int row_count = sizeof rows / sizeof *rows;
