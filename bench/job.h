// What every side of a benchmark is given, and the kernels that it must supply.
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

enum { MAX_INPUTS = 4 };

// The arrays are the same for every side, so that none gains by where its pages lie.
struct job {
    long n; // the extent of each dimension
    int compute_units;
    const void *in[MAX_INPUTS];
    void *out;     // an array is in device memory, and one value in pinned memory
    void *scratch; // for partial results and counters; as large as the first input, or an element for each block
};

typedef void kernel(const struct job *job);

// clang-format off
#define FOR_EACH_KERNEL(apply)                                                                                         \
    apply(stream_copy) apply(stream_scale) apply(stream_add) apply(stream_triad) apply(stream_dot)                     \
    apply(stencil_2d) apply(stencil_3d) apply(count) apply(mandelbrot) apply(shuffle_sum) apply(tree_dot)              \
    apply(empty_launch) apply(black_scholes) apply(matmul) apply(block_scan) apply(count_bytes) apply(sum_floats)      \
    apply(sum_doubles) apply(sum_ints) apply(find) apply(stencil_arrays) apply(scan) apply(copy_if) apply(sort)      \
    apply(spmv) apply(nbody) apply(table_search) apply(atomic_histogram) apply(histogram) apply(transpose)             \
    apply(stride_dot) apply(softmax) apply(compaction)
// clang-format on

#define DECLARE_KERNEL(name) kernel heddle_##name, openmp_##name;
FOR_EACH_KERNEL(DECLARE_KERNEL)

#endif
