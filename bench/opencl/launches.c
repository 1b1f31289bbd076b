// The host's side of each OpenCL C kernel. It adds up the partial results itself, which saves a second launch.
#include "formulas.h"
#include "runtime.h"

#include <string.h>

enum { BLOCK_THREADS = 256 };

#define IN_1 job->in[0]
#define IN_2 IN_1, job->in[1]
#define IN_3 IN_2, job->in[2]
#define IN_4 IN_3, job->in[3]
#define EACH(...) .global = {__VA_ARGS__}
#define IN_BLOCKS(blocks) .global = {(blocks) * BLOCK_THREADS}, .local = {BLOCK_THREADS}

#define ADD_UP(type, count)                                                                                            \
    do {                                                                                                               \
        const type *partials = job->scratch;                                                                           \
        type sum = 0;                                                                                                  \
        long end = (count);                                                                                            \
        _Pragma("omp simd reduction(+ : sum)") for (long k = 0; k < end; k++) sum += partials[k];                      \
        *(type *)job->out = sum;                                                                                       \
    } while (0)

static long blocks_for(long threads) { return (threads + BLOCK_THREADS - 1) / BLOCK_THREADS; }

static long fixed_blocks(const struct job *job) { return BLOCKS_PER_UNIT * job->compute_units; }

void opencl_stream_copy(const struct job *job) { RUN("stream.cl", "stream_copy", {IN_1, job->out}, EACH(job->n)); }

void opencl_stream_scale(const struct job *job) { RUN("stream.cl", "stream_scale", {IN_1, job->out}, EACH(job->n)); }

void opencl_stream_add(const struct job *job) { RUN("stream.cl", "stream_add", {IN_2, job->out}, EACH(job->n)); }

void opencl_stream_triad(const struct job *job) { RUN("stream.cl", "stream_triad", {IN_2, job->out}, EACH(job->n)); }

void opencl_stream_dot(const struct job *job) {
    RUN("stream.cl", "stream_dot", {IN_2, job->scratch}, {job->compute_units}, {1});
    ADD_UP(double, job->compute_units);
}

void opencl_empty_launch(const struct job *job) {
    RUN("stream.cl", "empty_launch", {0}, {32 * job->compute_units}, {32});
}

void opencl_stencil_2d(const struct job *job) {
    RUN("stencil.cl", "stencil_2d", {IN_1, job->out}, EACH(job->n - 2, job->n - 2));
}

void opencl_stencil_3d(const struct job *job) {
    RUN("stencil.cl", "stencil_3d", {IN_1, job->out}, EACH(job->n - 2, job->n - 2, job->n - 2));
}

void opencl_stencil_arrays(const struct job *job) { opencl_stencil_3d(job); }

void opencl_spmv(const struct job *job) { RUN("loops.cl", "spmv", {IN_4, job->out}, EACH(job->n)); }

void opencl_nbody(const struct job *job) { RUN("loops.cl", "nbody", {IN_1, job->out}, EACH(job->n)); }

void opencl_mandelbrot(const struct job *job) { RUN("loops.cl", "mandelbrot", {job->out}, EACH(job->n, job->n)); }

void opencl_black_scholes(const struct job *job) { RUN("loops.cl", "black_scholes", {IN_3, job->out}, EACH(job->n)); }

void opencl_table_search(const struct job *job) { RUN("loops.cl", "table_search", {IN_2, job->out}, EACH(job->n)); }

void opencl_atomic_histogram(const struct job *job) {
    memset(job->out, 0, BINS * sizeof(int));
    RUN("loops.cl", "atomic_histogram", {IN_1, job->out}, EACH(job->n));
}

void opencl_histogram(const struct job *job) {
    memset(job->out, 0, BINS * sizeof(int));
    RUN("blocks.cl", "histogram", {IN_1, job->out}, IN_BLOCKS(fixed_blocks(job)));
}

void opencl_transpose(const struct job *job) {
    RUN("blocks.cl", "transpose", {IN_1, job->out}, {job->n, job->n / 4}, {32, 8});
}

void opencl_matmul(const struct job *job) { RUN("blocks.cl", "matmul", {IN_2, job->out}, {job->n, job->n}, {16, 16}); }

void opencl_tree_dot(const struct job *job) {
    RUN("blocks.cl", "tree_dot", {IN_2, job->scratch}, IN_BLOCKS(blocks_for(job->n)));
    ADD_UP(float, blocks_for(job->n));
}

void opencl_stride_dot(const struct job *job) {
    RUN("blocks.cl", "stride_dot", {IN_2, job->scratch}, IN_BLOCKS(fixed_blocks(job)));
    ADD_UP(float, fixed_blocks(job));
}

void opencl_shuffle_sum(const struct job *job) {
    RUN("warps.cl", "shuffle_sum", {IN_1, job->scratch}, IN_BLOCKS(blocks_for(job->n)));
    ADD_UP(int, blocks_for(job->n) * BLOCK_THREADS / warp_lanes());
}

void opencl_block_scan(const struct job *job) {
    RUN("warps.cl", "block_scan", {IN_1, job->out}, IN_BLOCKS(blocks_for(job->n)));
}

void opencl_softmax(const struct job *job) {
    RUN("warps.cl", "softmax", {IN_1, job->out}, IN_BLOCKS(blocks_for(job->n * warp_lanes())));
}

void opencl_compaction(const struct job *job) {
    *(int *)job->scratch = 0;
    RUN("warps.cl", "compaction", {IN_1, job->out, job->scratch}, IN_BLOCKS(blocks_for(job->n)));
}
