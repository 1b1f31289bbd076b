// The rows of the comparison with CUDA C++ and CUB. A large array is several times an H100's 50 MB cache.
#include "harness/peer.h"
#include "peers.h"

enum { K = 1 << 10, M = 1 << 20 };

#define BOTH(name) &name##_workload, cuda_##name
#define LAUNCH_TARGET (1 / 1.15)

// A kernel that gives one value has waited for it, on both sides.
const struct row rows[] = {
    {"stream-copy", "32M double", BOTH(stream_copy), 32 * M, 0.98, WAIT_FOR_ALL},
    {"stream-scale", "32M double", BOTH(stream_scale), 32 * M, 0.98, WAIT_FOR_ALL},
    {"stream-add", "32M double", BOTH(stream_add), 32 * M, 0.98, WAIT_FOR_ALL},
    {"stream-triad", "32M double", BOTH(stream_triad), 32 * M, 0.98, WAIT_FOR_ALL},
    {"stream-dot", "32M double", BOTH(stream_dot), 32 * M, 0.98, WAIT_FOR_ALL},
    {"stencil-2d", "6144^2 double", BOTH(stencil_2d), 6144, 0.95, WAIT_FOR_ALL},
    {"stencil-3d", "320^3 double", BOTH(stencil_3d), 320, 0.95, WAIT_FOR_ALL},
    {"stencil-array", "320^3 double", &stencil_arrays_workload, cuda_stencil_3d, 320, 0.95, WAIT_FOR_ALL},
    {"tiled-matmul", "2048^2 float", BOTH(matmul), 2048, 0.95, WAIT_FOR_ALL},
    {"shuffle-sum", "64M int", BOTH(shuffle_sum), 64 * M, 0.95, WAIT_FOR_ALL},
    {"shuffle-scan", "32M int", BOTH(block_scan), 32 * M, 0.95, WAIT_FOR_ALL},
    {"reduce-float", "64M float", BOTH(sum_floats), 64 * M, 0.9, WAIT_FOR_ALL},
    {"reduce-double", "32M double", BOTH(sum_doubles), 32 * M, 0.9, WAIT_FOR_ALL},
    {"reduce-small", "1M float", BOTH(sum_floats), M, 0.9, WAIT_FOR_ALL},
    {"count-int", "64M int", BOTH(count), 64 * M, 0.9, WAIT_FOR_ALL},
    {"count-bytes", "256M char", BOTH(count_bytes), 64 * M, 0.9, WAIT_FOR_ALL},
    {"count-small", "1M int", BOTH(count), M, 0.9, WAIT_FOR_ALL},
    {"sum-int", "64M int", BOTH(sum_ints), 64 * M, 0.9, WAIT_FOR_ALL},
    {"sum-small", "1M int", BOTH(sum_ints), M, 0.9, WAIT_FOR_ALL},
    {"scan-int", "64M int", BOTH(scan), 64 * M, 0.9, WAIT_FOR_ALL},
    {"copy-if", "64M int", BOTH(copy_if), 64 * M, 0.9, WAIT_FOR_ALL},
    {"sort-int", "16M int", BOTH(sort), 16 * M, 0.6, WAIT_FOR_ALL},
    {"launch-empty", "", BOTH(empty_launch), 0, LAUNCH_TARGET, WAIT_FOR_ALL},
    {"launch-empty-wait", "", BOTH(empty_launch), 0, LAUNCH_TARGET, WAIT_FOR_EACH},
    {"launch-copy", "256 double", &stream_copy_workload, cuda_launch_copy, 256, LAUNCH_TARGET, WAIT_FOR_ALL},
    {"launch-copy-wait", "256 double", &stream_copy_workload, cuda_launch_copy, 256, LAUNCH_TARGET, WAIT_FOR_EACH},
    {"tree-dot", "32M float", BOTH(tree_dot), 32 * M, 0, WAIT_FOR_ALL},
    {"mandelbrot", "2048^2 float", BOTH(mandelbrot), 2048, 0, WAIT_FOR_ALL},
    {"black-scholes", "16M float", BOTH(black_scholes), 16 * M, 0, WAIT_FOR_ALL},
    {"spmv", "2M rows", BOTH(spmv), 2 * M, 0, WAIT_FOR_ALL},
    {"n-body", "16K bodies", BOTH(nbody), 16 * K, 0, WAIT_FOR_ALL},
    {"table-search", "16M int", BOTH(table_search), 16 * M, 0, WAIT_FOR_ALL},
    {"atomic-histogram", "16M int", BOTH(atomic_histogram), 16 * M, 0, WAIT_FOR_ALL},
    {"shared-histogram", "64M int", BOTH(histogram), 64 * M, 0, WAIT_FOR_ALL},
    {"tiled-transpose", "6144^2 float", BOTH(transpose), 6144, 0, WAIT_FOR_ALL},
    {"grid-stride-dot", "32M float", BOTH(stride_dot), 32 * M, 0, WAIT_FOR_ALL},
    {"warp-softmax", "128K rows", BOTH(softmax), 128 * K, 0, WAIT_FOR_ALL},
    {"ballot-compaction", "32M int", BOTH(compaction), 32 * M, 0, WAIT_FOR_ALL},
};

const int row_count = sizeof rows / sizeof *rows;
