// What the files of the widening pass share.
#pragma once

#include "ir/build.h"
#include "targets/cpu/shape_rules.h"
#include "targets/cpu/widen.h"

// An instruction's value in the new function. A varying one has a vector; an affine one has bases, and its vector is
// built where it is needed. A struct, array or vector type is widened member by member.
struct wide {
    LLVMValueRef vector;
    LLVMValueRef bases[MAX_GROUPS];
    LLVMValueRef guard; // NULL unless the shape is guarded
};

struct widener {
    struct widening *options;
    const Shapes *shapes;
    unsigned width;
    LLVMValueRef function;
    LLVMBuilderRef builder;
    GHashTable *values;  // the struct wide of each old instruction
    GHashTable *scalars; // the new parameters and blocks
    GHashTable *built;   // the vectors of affine values that are valid where the builder stands
    GPtrArray *slots;    // scratch space for one vector each
    LLVMValueRef mask;   // the old value that says which lanes are on; NULL if all are
};

// widen_values.c

LLVMTypeRef wide_type(const struct widener *widener, LLVMTypeRef type);
unsigned member_count(LLVMTypeRef type);
LLVMTypeRef member_type(LLVMTypeRef type, unsigned k);
LLVMValueRef build_member(LLVMBuilderRef builder, LLVMValueRef whole, unsigned k);
LLVMValueRef build_with_member(LLVMBuilderRef builder, LLVMValueRef whole, LLVMValueRef member, unsigned k);

unsigned piece_count(const struct widener *widener, struct shape shape);
// The base of one of `pieces` equal runs of lanes, for an affine value.
LLVMValueRef base_of(const struct widener *widener, LLVMValueRef old, unsigned piece, unsigned pieces);
LLVMValueRef scalar_of(const struct widener *widener, LLVMValueRef old);
// NULL if the value is affine for certain.
LLVMValueRef guard_of(const struct widener *widener, LLVMValueRef old);
LLVMValueRef vector_of(struct widener *widener, LLVMValueRef old);
// The vector base, base + stride, …
LLVMValueRef build_run(LLVMBuilderRef builder, LLVMValueRef base, int64_t stride, unsigned count);
// base + stride * lanes, for an integer or a pointer. `lanes` is an i64.
LLVMValueRef step_from(LLVMBuilderRef builder, LLVMValueRef base, int64_t stride, LLVMValueRef lanes);

// widen_vectors.c

LLVMValueRef build_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned count);
// Lanes first, first + step, … of a vector; those past its end are poison.
LLVMValueRef build_slice(LLVMBuilderRef builder, LLVMValueRef vector, int64_t first, int64_t step, unsigned count);
// Overwrites `parts`, whose count is a power of two.
LLVMValueRef build_concatenation(LLVMBuilderRef builder, LLVMValueRef *parts, unsigned count);

LLVMValueRef mask_vector(struct widener *widener);
// A vector of i1 as an i64, and back.
LLVMValueRef bits_of(LLVMBuilderRef builder, LLVMValueRef flags);
LLVMValueRef flags_of(const struct widener *widener, LLVMValueRef bits);
// Whether such a vector was worked out as a scalar.
bool comes_from_bits(LLVMValueRef flags);
// Whether the mask comes from the index. Most vectors then take the copy of the code that has none.
bool is_nearly_always_full(struct widener *widener);
// The i64 with its lowest `count` bits set, where `count` is unsigned and may be any size.
LLVMValueRef bits_below(LLVMBuilderRef builder, LLVMValueRef count, unsigned limit);
LLVMValueRef build_any(LLVMBuilderRef builder, LLVMValueRef flags);
LLVMValueRef build_all(LLVMBuilderRef builder, LLVMValueRef flags);

void expect_true(LLVMValueRef branch);
// A count of 1 forbids it. Four steps of a histogram in a turn took 0.6 times as long as one.
enum { SHORT_LOOP_UNROLLING = 4 };
// A count of 0 keeps LLVM from vectorising the loop, and from unrolling it unless its length is known.
void set_unrolling(LLVMValueRef back_edge, unsigned count);

// An if-else whose first side is the likely one. Each side may give a value, or NULL.
struct fork {
    LLVMBasicBlockRef otherwise, after, first_end;
    LLVMValueRef first_value;
};
struct fork fork_begin(struct widener *widener, LLVMValueRef condition);
// The same, where neither side is the likely one.
struct fork fork_evenly(struct widener *widener, LLVMValueRef condition);
void fork_otherwise(struct widener *widener, struct fork *fork, LLVMValueRef value);
LLVMValueRef fork_end(struct widener *widener, struct fork *fork, LLVMValueRef value);

// widen_operations.c

// The same operation on other operands, scalar or vector, without the flags that would make wrapping poison.
LLVMValueRef rebuild(LLVMBuilderRef builder, LLVMValueRef old, LLVMValueRef *operands, LLVMTypeRef type);
// Any instruction that does not access memory, as a vector.
LLVMValueRef widen_operation(struct widener *widener, LLVMValueRef old);

// widen_affine.c

struct wide widen_affine(struct widener *widener, LLVMValueRef old);
// A comparison of consecutive values with one bound, worked out on scalars; NULL if it is not one.
LLVMValueRef widen_affine_comparison(struct widener *widener, LLVMValueRef old);

// widen_memory.c

LLVMValueRef widen_access(struct widener *widener, LLVMValueRef old);

LLVMValueRef load_for_group(struct widener *widener, LLVMValueRef old, unsigned piece);

// widen_groups.c

// `count` elements that are `step` apart.
LLVMValueRef load_members(struct widener *widener, LLVMTypeRef type, LLVMValueRef first, unsigned step, unsigned count);
// Gives false unless this copies or fills neighbouring structs, which is then done at once.
bool widen_whole_structs(struct widener *widener, LLVMValueRef old);
// Gives false unless the store is made with the others of its group.
bool widen_grouped_store(struct widener *widener, LLVMValueRef old);

// widen_leading.c

// The mask is a call of CPU_LEADING, and the lanes' elements follow one another.
void store_leading(struct widener *widener, LLVMValueRef old);
LLVMValueRef load_leading(struct widener *widener, LLVMValueRef old);

// widen_shared.c

bool is_in_shared_memory(const struct widener *widener, LLVMValueRef pointer);
// For consecutive elements.
bool needs_no_mask(const struct widener *widener, LLVMValueRef pointer);
void store_blended(LLVMBuilderRef builder, LLVMValueRef values, LLVMValueRef pointer, LLVMValueRef mask,
                   unsigned alignment);

// widen_packing.c

// Gives false if the store is not of that kind.
bool widen_packing_store(struct widener *widener, LLVMValueRef old);

// widen_atomic.c

LLVMValueRef widen_atomic(struct widener *widener, LLVMValueRef old);

// widen_questions.c

// Whether a mask is true in any lane, or in all. `all` may be false although it is, since it only picks a faster path.
LLVMValueRef widen_any(struct widener *widener, LLVMValueRef mask);
LLVMValueRef widen_all(struct widener *widener, LLVMValueRef mask);

// widen_folds.c

struct wide widen_fold(struct widener *widener, LLVMValueRef old);

// widen_calls.c

// A call that crosses lanes or is the target's own. Gives false for any other.
bool widen_lane_call(struct widener *widener, LLVMValueRef old, struct wide *result);
// A call that has a vector form, or NULL.
LLVMValueRef widen_function(struct widener *widener, LLVMValueRef old);

// widen_maths.c

// Each takes the old argument.
LLVMValueRef build_exp(struct widener *widener, LLVMValueRef old);
LLVMValueRef build_log(struct widener *widener, LLVMValueRef old);

// widen_serial.c

// Runs any instruction once for each lane that is on, lowest first.
LLVMValueRef loop_over_lanes(struct widener *widener, LLVMValueRef old);
// The same, as a slow step.
LLVMValueRef widen_serially(struct widener *widener, LLVMValueRef old);
LLVMValueRef scratch_slot(struct widener *widener, unsigned number, unsigned element_bytes);
