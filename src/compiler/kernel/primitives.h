// The device primitives: all that a kernel may ask of its target, besides the C library of library.h.
#pragma once

#include "ir/ir.h"

#define PRIMITIVE_THREAD_IDX "hd_impl_thread_idx"
#define PRIMITIVE_BLOCK_IDX "hd_impl_block_idx"
#define PRIMITIVE_BLOCK_DIM "hd_impl_block_dim"
#define PRIMITIVE_GRID_DIM "hd_impl_grid_dim"
#define PRIMITIVE_WARP_SIZE "hd_impl_warp_size"
#define PRIMITIVE_LANE "hd_impl_lane"
#define PRIMITIVE_WARP_IDX "hd_impl_warp_idx"
#define PRIMITIVE_BALLOT "hd_impl_ballot"
#define PRIMITIVE_SHUFFLE32 "hd_impl_shuffle32"
#define PRIMITIVE_SHUFFLE64 "hd_impl_shuffle64"
#define PRIMITIVE_WARP_SYNC "hd_impl_warp_sync"
#define PRIMITIVE_BARRIER "hd_impl_barrier"
#define PRIMITIVE_SHARED_MEMORY "hd_impl_shared_memory"
// bool (void): whether a block that has started is sure to reach its end, and soon, so that a later one may wait for
// it.
#define PRIMITIVE_BLOCKS_MAY_WAIT "hd_impl_blocks_may_wait"
// void (bool failed, enum hd_failure_kind, text, file, int line): ends the kernel if it is true in any thread.
#define PRIMITIVE_FAIL_IF "hd_impl_fail_if"
// void (bool failed, file, int line, the five words of an HD_FAILURE_INDEX): likewise.
#define PRIMITIVE_REFUSE_INDEX_IF "hd_impl_refuse_index_if"
// uint64_t (uint64_t value, uint64_t neutral, int bytes, int operation, int kind, bool scans, unsigned width): a warp's
// reduction or inclusive scan, as in heddle/impl/folds.h. It is called only if hd_impl_folds_words() is true.
#define PRIMITIVE_FOLD_WORD "hd_impl_fold_word"

enum primitive_flag {
    PRIMITIVE_CROSSES_LANES = 1, // its result or effect depends on which lanes take part
    PRIMITIVE_CROSSES_WARPS = 2, // the same for the block
    PRIMITIVE_ORDERS_MEMORY = 4, // other threads' writes become visible at it
    PRIMITIVE_MAY_NOT_RETURN = 8,
    PRIMITIVE_IS_OPTIONAL = 16, // on a target that lacks it, it gives 0
    PRIMITIVE_CONVERGENT = PRIMITIVE_CROSSES_LANES | PRIMITIVE_CROSSES_WARPS,
};

struct primitive {
    const char *name;
    unsigned flags;
};

extern const struct primitive primitives[]; // ends with a NULL name

const struct primitive *find_primitive(const char *name);
bool calls_primitive_with(LLVMValueRef instruction, unsigned flags);
bool function_calls_primitive_with(LLVMValueRef function, unsigned flags);

// Tells LLVM what it may and may not do to calls of the primitives that a module declares.
void describe_primitives(LLVMModuleRef module);
// The same for any function that must neither move, merge nor be copied onto another path.
void describe_convergent(LLVMValueRef function, enum ir_memory memory);
