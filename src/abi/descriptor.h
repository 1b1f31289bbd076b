// What hdcc puts in an object and the runtime reads.
//
// Objects outlive the compiler that made them, so a released layout never changes. A change takes a new
// HD_DESCRIPTOR_VERSION, and the runtime goes on reading the older ones. Every field is eight bytes wide.
#pragma once

#include <stdint.h>

enum {
    HD_DESCRIPTOR_VERSION = 1,
    HD_MAX_DIMENSIONS = 8,
    HD_MAX_BLOCK_THREADS = 1024,
    HD_MAX_WARP_SIZE = 64,
    HD_MAX_ALIGNMENT = 256,         // of any variable that a kernel uses
    HD_MAX_RESULT_BYTES = 64 << 10, // of a reduction
    HD_MAX_COLLECTIVE_BYTES = 528,  // of shared memory, which every device has beside its shared_bytes
    HD_KERNEL_STATE_WORDS = 8,
    HD_FOLD_GROUP = 32, // the lanes or threads that a reduction combines first, whatever the warp size
};

enum hd_kernel_kind { HD_KERNEL_FOR, HD_KERNEL_LAUNCH, HD_KERNEL_EVAL };

enum hd_kernel_flag {
    HD_KERNEL_PRINTS = 1,
    HD_KERNEL_REDUCES = 2,
    HD_KERNEL_ORDERED = 4,          // the result of its reduction depends on the order
    HD_KERNEL_DELIVERS = 8,         // it has an hd_reduce_into clause, so it is launched with destinations for a result
    HD_KERNEL_GIVES_VALUE = 16,     // it delivers, and some of them are the host's variables, so it waits
    HD_KERNEL_SIZED_AT_LAUNCH = 32, // the first word of the arguments stands for result_bytes, and is a multiple of 4
};

// One target's code for one kernel.
struct hd_image {
    const char *target; // the name of the back end that runs it
    const void *code;   // in that back end's own layout
};

// A kernel finds a function's number by its address, in a sorted list of these.
struct hd_search_entry {
    uint64_t address, number;
};

// Where such a list is in an image, and how long. The runtime sorts it.
struct hd_search {
    uint64_t offset, count;
};

// The constants of a kernel that hold host addresses. The runtime copies the image to each device that runs the kernel.
struct hd_tables {
    const void *image;
    uint64_t bytes;
    uint64_t link_count;
    const uint64_t *links; // the offset of each word, perhaps unaligned, to which the copy's address must be added
    uint64_t search_count;
    const struct hd_search *searches;
};

// A function that a call through a pointer cannot lead to.
struct hd_refused_callee {
    const void *address;
    const char *name, *cause;
};

struct hd_kernel {
    uint64_t version;
    uint64_t kind;  // enum hd_kernel_kind
    uint64_t flags; // enum hd_kernel_flag
    const char *file;
    const char *function;
    uint64_t line;
    uint64_t dimensions; // of an hd_for nest
    uint64_t argument_bytes;
    uint64_t result_bytes; // the reduction variables, or the value of hd_eval
    uint64_t shared_bytes; // of hd_shared variables, a multiple of 16; the launch's own follow them
    uint64_t image_count;
    const struct hd_image *images;
    uint64_t *state; // HD_KERNEL_STATE_WORDS words, zero at first, that belong to the runtime

    const struct hd_tables *tables; // may be NULL
    uint64_t tables_argument;       // the offset in the arguments where the runtime stores the address of their copy
    uint64_t refused_count;
    const struct hd_refused_callee *refused;
    uint64_t collective_bytes; // the part of shared_bytes that collectives use

    // NULL unless it is one of Heddle's algorithms. A registered kernel of the same name is a copy for other chips.
    const char *algorithm;
};

// One object file that holds kernels: a program's own, or copies of algorithms.
struct hd_module {
    uint64_t version;
    uint64_t warp_size; // 0 unless pinned
    uint64_t kernel_count;
    const struct hd_kernel *const *kernels;
};

// The geometry of an hd_for nest is one of these for each loop, outermost first. The loops inside an empty one are
// given as empty too, and `arguments` and `result` may then be NULL.
struct hd_range {
    int64_t lower, upper, step;
};

// The geometry of an hd_launch. That of an hd_eval is NULL.
struct hd_grid {
    int64_t grid[3], block[3], shared_bytes;
};

// Where one variable of a reduction lives. A list of them ends with one whose element_bytes is 0.
struct hd_destination {
    void *address;
    uint64_t offset; // in the result
    int64_t count;   // not yet checked
    uint64_t element_bytes;
};

// Nothing has checked `geometry` yet. `arguments` is valid only during the call. For a reduction, `result` holds the
// variables' earlier values and receives the new ones; for hd_eval it receives the value. Failed work leaves it alone.
void hd_impl_launch(const struct hd_kernel *kernel, const void *geometry, const void *arguments, void *result);

// Called by an object's first constructor and last destructor. Only the launch of an algorithm's copy needs them.
void hd_impl_register(const struct hd_module *module);
void hd_impl_unregister(const struct hd_module *module);

// Called by a shared library's constructor with the functions that its kernels took from its other files, and NULL.
void hd_impl_check_interposition(const void *const *functions);

// Why a kernel stopped.
struct hd_failure {
    uint64_t kind; // enum hd_failure_kind
    const char *text;
    const char *file; // NULL if the kernel's own place is all that is known
    uint64_t line;
    int64_t index[HD_MAX_DIMENSIONS]; // hd_for: the indices, outermost first; hd_launch: block x y z, thread x y z
};

enum hd_failure_kind {
    HD_FAILURE_ASSERT,  // `text` is the expression
    HD_FAILURE_MESSAGE, // `text` is the whole cause
    HD_FAILURE_INDEX, // of an array; `index` holds its label's host address, the dimension, index, lower bound, extent
};

// An HD_FAILURE_INDEX with this dimension is a call through a pointer that leads nowhere. Its index is the pointer.
enum { HD_DIMENSION_OF_CALLS = -1 };

// ---- The code of a "cpu" image ----
//
// Work comes in units, numbered from 0. A unit of hd_launch is a block, x fastest. A unit of hd_for is a strip: `strip`
// consecutive values of the innermost index (fewer at the end of a row), in row-major order. hd_eval has one unit.

enum hd_cpu_isa { HD_CPU_BASELINE, HD_CPU_AVX2, HD_CPU_AVX512, HD_CPU_ISA_COUNT };

// A checked geometry: no extent is 0, and the count of units fits in 63 bits.
struct hd_cpu_space {
    int64_t lower[HD_MAX_DIMENSIONS], step[HD_MAX_DIMENSIONS], extent[HD_MAX_DIMENSIONS];
    int64_t grid[3], block[3]; // all 1 for hd_eval
};

// A vector that has one lane in shared memory may read, and write back, what its other lanes point at.
enum { HD_CPU_SHARED_MARGIN = 8 * HD_MAX_WARP_SIZE };

// Memory that belongs to the thread that runs the units. Each part is aligned to HD_MAX_ALIGNMENT.
// With T the threads of a block rounded up to HD_MAX_WARP_SIZE (for hd_for and hd_eval, HD_MAX_WARP_SIZE):
struct hd_cpu_scratch {
    void *shared;   // the kernel's shared_bytes plus the launch's, with HD_CPU_SHARED_MARGIN unused on each side
    void *frames;   // frame_bytes + T * frame_bytes_per_thread
    void *partials; // T * result_bytes, for a reduction
    // The bytes of cache for each thread of the launch. A kernel that writes as many may store past the cache.
    uint64_t cache_share;
};

struct hd_cpu_copy {
    // Runs units [first, last), which is not empty. A reduction sets `result` to the partial result of those units
    // alone, and hd_eval to its value; `result` is aligned as the largest power of two that divides result_bytes, up to
    // HD_MAX_ALIGNMENT. Gives 0, or fills `failure` and gives 1.
    int (*run)(const void *arguments, const struct hd_cpu_space *space, int64_t first, int64_t last,
               const struct hd_cpu_scratch *scratch, void *result, struct hd_failure *failure);
    // into = into OP from, for every variable of a reduction. Fails as `run` does.
    int (*combine)(const void *arguments, void *into, const void *from, struct hd_failure *failure);
    uint64_t strip; // 32 in every copy of a reduction whose order matters
    uint64_t frame_bytes;
    uint64_t frame_bytes_per_thread;
};

// HD_CPU_AVX2 needs x86-64-v3 and HD_CPU_AVX512 x86-64-v4. A copy whose `run` is NULL gives way to the next lower one.
struct hd_cpu_code {
    struct hd_cpu_copy copies[HD_CPU_ISA_COUNT];
    // May stand in for any copy from scalar_isa up, and may be faster where a row is shorter than scalar_row_limit. Its
    // strip is 1, and it has no `combine`.
    struct hd_cpu_copy scalar;
    uint64_t scalar_isa;
    int64_t scalar_row_limit;
    // So many innermost loops of an hd_for are part of each iteration. Strips and rows are those of the next one out.
    uint64_t serial_loops;
    uint64_t has_costly_calls; // each call of `run` takes microseconds to end, however few its units
    uint64_t has_steady_cost;  // a thread has no loop, so no argument can make it much slower
};
