// A kernel, as the target-neutral passes build it and the targets take it.
#pragma once

#include "abi/descriptor.h"
#include "kernel/statements.h"

enum { KERNEL_VARIABLE_LIMIT = 64 * 1024 }; // bytes, for the captured variables and for one thread's own

// A kernel's functions in the device module. Each starts with the argument record and a partial result. The address of
// each variable in those, or in shared memory, is a getelementptr of its own, even at offset 0.
enum kernel_part {
    PART_THREAD,     // void (arguments, partial, const long *indices): one iteration or thread; hd_eval sets `partial`
    PART_COMBINE,    // void (arguments, into, from), for a reduction
    PART_INITIALISE, // void (arguments, partial), for a reduction: stores the identities
    PART_COUNT
};

enum role {
    ROLE_CAPTURED, // copied at the launch
    ROLE_PRIVATE,  // each iteration assigns its own before it reads it
    ROLE_REDUCED,
    ROLE_CONSTANT, // its value is compiled in
    ROLE_UNUSED,   // only code that was removed named it
    ROLE_SHARED,   // an hd_shared variable
};

// Something that a kernel names and that is declared outside it.
struct variable {
    const char *name;
    struct place place;
    LLVMValueRef host; // its address in the host module; with is_value, itself
    bool is_value;     // something that clang computed, such as the extent of a variable-length array
    bool is_restrict;
    bool is_pointed_to; // by `host`, as in hd_reduce_into
    enum role role;
    uint64_t bytes;
    unsigned alignment;
    uint64_t offset;                  // in the argument record, the partial result or the shared memory
    LLVMValueRef address[PART_COUNT]; // what stands for its address in each function, until offsets are known
    GPtrArray *writes;                // their locations, if each thread has its own
    const char *remedy;               // for those writes, should they be refused
};

enum operation {
    OPERATION_ADD,
    OPERATION_MULTIPLY,
    OPERATION_MIN,
    OPERATION_MAX,
    OPERATION_AND,
    OPERATION_OR,
    OPERATION_XOR,
    OPERATION_USER
};

struct reduction {
    const struct clause *clause;
    struct variable *variable;
    enum operation operation;
    int element_class; // enum hd_impl_class
    unsigned element_bytes;
    struct variable *count; // of the elements, if it is known only at the launch
};

// A value of the launch's geometry that is the same whenever the statement runs.
struct known {
    bool is_known;
    int64_t value;
};

struct kernel {
    const struct statement *statement;
    enum hd_kernel_kind kind;
    struct place place;
    const char *function;                                                                     // that it is written in
    unsigned dimensions;                                                                      // of an hd_for nest
    struct known lower[HD_MAX_DIMENSIONS], upper[HD_MAX_DIMENSIONS], step[HD_MAX_DIMENSIONS]; // outermost first
    struct known block[3];
    GHashTable *constants; // the value that an outside variable always has here, by its address in the host module
    GHashTable *twins;     // for the extent of a variable-length array, another that always has the same value

    const char *parts[PART_COUNT]; // names, which hold in every copy of the device module; NULL if it has no such part
    GPtrArray *variables;          // of struct variable
    GPtrArray *shared_variables;   // the same
    GPtrArray *reductions;         // of struct reduction
    uint64_t argument_bytes, result_bytes, shared_bytes, collective_bytes;
    unsigned argument_alignment, result_alignment;
    const struct reduction *sized_at_launch; // the one with such a count; it starts at result_bytes
    bool delivers, gives_value;              // some clause is hd_reduce_into, and some is not
    bool prints;
    const char *algorithm; // as in struct hd_kernel
    bool order_matters;    // some reduction is not exactly associative

    unsigned number;         // of its statement, among those of its file
    unsigned warp_size;      // 0 unless pinned
    bool is_deferred;        // only the link can finish it
    struct callees *callees; // of its calls through pointers
    struct variable *tables; // stands for the device's copy of the struct hd_tables in `host`; may be NULL
};

static inline LLVMValueRef kernel_part(const struct kernel *kernel, LLVMModuleRef device, enum kernel_part part) {
    return kernel->parts[part] ? LLVMGetNamedFunction(device, kernel->parts[part]) : NULL;
}

// The block's extent if it is known and allowed, else 0.
static inline unsigned known_extent(const struct kernel *kernel, int axis) {
    struct known extent = kernel->block[axis];
    return extent.is_known && extent.value > 0 && extent.value <= HD_MAX_BLOCK_THREADS ? (unsigned)extent.value : 0;
}
