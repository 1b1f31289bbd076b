// The code of a GPU's image, and what its kernels are launched with. Part of the layout that descriptor.h versions.
//
// An entry point has two parameters: a struct hd_gpu_call, of which it may declare only the start, and the argument
// record, or with `arguments_in_buffer` a pointer to a copy of it in device memory, aligned to HD_MAX_ALIGNMENT. The
// second is left out if the record is empty. All of a block's shared_bytes are given as dynamic shared memory.
//
// A launch that is too large for the hardware goes in pieces, in order.
#pragma once

#include "descriptor.h"

enum {
    HD_GPU_FOR_THREADS = 256,       // the most in a block of an hd_for
    HD_GPU_STRIP = 32,              // a block of an hd_launch is padded to a multiple of this many threads
    HD_GPU_OWN_SHARED_BYTES = 2048, // the most for the static shared memory of an entry point, and collectives
    HD_GPU_RECIPROCAL_BITS = 20,
};

// A kernel has an entry point for each of these, though they may be the same.
enum hd_gpu_form {
    HD_GPU_WHOLE,   // blocks that need no padding
    HD_GPU_PADDED,  // the others
    HD_GPU_BATCHED, // an hd_for without a reduction, whose threads run `batch` iterations each
    HD_GPU_FORMS
};

struct hd_gpu_entry {
    const char *name;
    uint64_t slots; // how many results a reduction keeps in memory for each HD_GPU_STRIP threads of a piece
};

// A pointer in the argument record that the kernel follows.
struct hd_gpu_pointer {
    const char *variable; // that is it, or holds it
    uint64_t offset;
};

// A place where a kernel can fail.
struct hd_gpu_site {
    uint64_t kind; // enum hd_failure_kind
    const char *text;
    const char *file; // may be NULL
    uint64_t line;
    uint64_t is_combining; // it lies in the combination of partial results, so no index applies
};

struct hd_gpu_code {
    const void *module; // for cuda, PTX text; the kernels of one object share it
    uint64_t module_bytes;
    const char *initialiser; // NULL, or an entry point without parameters that one thread runs before any other
    struct hd_gpu_entry entries[HD_GPU_FORMS];
    uint64_t arguments_in_buffer;
    uint64_t fan;   // at least 2, for a reduction: how many partial results one step combines
    uint64_t batch; // at least 1
    uint64_t pointer_count;
    const struct hd_gpu_pointer *pointers;
    const struct hd_gpu_site *sites; // NULL if it cannot fail
};

// In pinned memory, all zero until a thread fails. That thread then exits, and the others go on.
struct hd_gpu_failure {
    const struct hd_kernel *kernel;
    uint64_t site;
    int64_t index[HD_MAX_DIMENSIONS]; // as in hd_failure
};

// Where printf leaves the records of print.h. Several channels may share one.
struct hd_gpu_log {
    uint64_t *used; // in device memory; passes `capacity` if records were lost
    uint64_t capacity;
    char *records;
};

// In device memory. A queue has one for the kernels that give a result, and one for the others.
struct hd_gpu_channel {
    uint64_t is_claimed; // 0 until the first thread to fail takes `failure`
    struct hd_gpu_failure *failure;
    struct hd_gpu_log log;
};

struct hd_gpu_axis {
    int64_t lower, step, extent;
};

// hd_launch and hd_eval: the hardware's grid is a piece of `count`, and its blocks are one padded row.
//
// hd_for: a thread runs one iteration, and a block may have any shape. x is the innermost loop, y the one around it,
// and z all others in row-major order. `count` holds the piece's iterations along each, below 2^31, and the `lower` of
// each loop that has an axis to itself is the piece's own. -first[0] threads idle before each row, and first[2]
// iterations along z come before the piece. In the batched form a thread runs a batch instead: consecutive iterations
// along y, or if there is only x, iterations a block apart, in a block of HD_GPU_FOR_THREADS.
//
// hd_for with a reduction: one row of count[0] blocks, each one row of block[0] threads, a power of two. Each
// HD_GPU_STRIP threads run one tile, and the last block may have threads left over.
struct hd_gpu_call {
    struct hd_gpu_channel *channel;
    const struct hd_kernel *kernel; // only ever copied to a failure
    int64_t first[3], count[3];

    // hd_launch: the user's block, and 2^HD_GPU_RECIPROCAL_BITS divided by its x and y extents, rounded up.
    uint64_t block[3], reciprocal[2];

    // Aligned as the kernel's result. A reduction finds the variables' earlier values here, and leaves the new ones.
    void *result;
    // For a reduction of B blocks in all, with U = B / (fan - 1) + 64. Each is aligned to HD_MAX_ALIGNMENT.
    void *partials;    // B + U results
    uint32_t *tickets; // U zeros, which a kernel that does not fail leaves as zeros
    void *slots;       // as the entry point says

    // hd_for with a reduction: the strips in all, and in a tile as a power of two.
    uint64_t strips, tile_shift;
    struct hd_gpu_axis axes[HD_MAX_DIMENSIONS]; // hd_for, outermost first
};
