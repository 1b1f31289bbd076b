#include "kernel/partials.h"

#include <heddle/impl/types.h>

#include "ir/source.h"
#include "kernel/library.h"
#include "kernel/reductions.h"
#include "kernel/verify.h"
#include "kernel/writes.h"

struct trace {
    enum operation operation; // OPERATION_USER where any computation may be part of the update
    bool is_bool;
    GHashTable *pointers; // into the partial result
    GHashTable *values;   // computed from it
    GPtrArray *ordered;   // the same values, as found
    GPtrArray *tests;     // comparisons of it, and what is computed from them
};

static bool is_partial(const struct trace *trace, LLVMValueRef value) { return set_has(trace->values, value); }

static bool is_extreme(const struct trace *trace) {
    return trace->operation == OPERATION_MIN || trace->operation == OPERATION_MAX;
}

static bool is_local(LLVMValueRef pointer) { return LLVMIsAAllocaInst(ir_base_pointer(pointer)) != NULL; }

static bool is_dead(LLVMValueRef instruction) {
    if (LLVMIsATerminatorInst(instruction) || ir_accessed_pointer(instruction)) return false;
    if (ir_is(instruction, LLVMCall) && !ir_is_pure_call(instruction)) return false;
    ir_foreach_user(user, instruction)
        if (ir_is(user, LLVMPHI) || !is_dead(user)) return false;
    return true;
}

static bool passes_value_on(const struct trace *trace, LLVMValueRef user, unsigned k) {
    if (ir_is(user, LLVMICmp) && trace->is_bool) return LLVMIsNull(LLVMGetOperand(user, 1));
    return (LLVMIsACastInst(user) && !ir_is(user, LLVMIntToPtr)) || ir_is(user, LLVMPHI) || ir_is(user, LLVMFreeze) ||
           ir_is(user, LLVMExtractValue) || (ir_is(user, LLVMSelect) && k != 0);
}

static bool calls_matching(LLVMValueRef user, const char *pattern) {
    return ir_is(user, LLVMCall) && g_regex_match_simple(pattern, ir_callee_name(user), 0, 0);
}

static bool is_update(const struct trace *trace, LLVMValueRef user, unsigned k) {
    switch (trace->operation) {
    case OPERATION_ADD:
        if (calls_matching(user, "^llvm\\.(fmuladd|fma)\\.")) return k == 2;
        if (ir_is(user, LLVMSub) || ir_is(user, LLVMFSub) || calls_matching(user, "^llvm\\..sub\\.with")) return k == 0;
        return ir_is(user, LLVMAdd) || ir_is(user, LLVMFAdd) || calls_matching(user, "^llvm\\..add\\.with");
    case OPERATION_MULTIPLY:
        if (ir_is(user, LLVMFDiv) || ir_is(user, LLVMShl)) return k == 0;
        return ir_is(user, LLVMMul) || ir_is(user, LLVMFMul) || calls_matching(user, "^llvm\\..mul\\.with");
    case OPERATION_MIN: return calls_matching(user, "^llvm\\.[su]?min");
    case OPERATION_MAX: return calls_matching(user, "^llvm\\.[su]?max");
    case OPERATION_AND: return ir_is(user, LLVMAnd);
    case OPERATION_OR: return ir_is(user, LLVMOr);
    case OPERATION_XOR: return ir_is(user, LLVMXor);
    case OPERATION_USER: return !ir_accessed_pointer(user) && (!ir_is(user, LLVMCall) || !ir_calls(user, "printf"));
    }
    return false;
}

static bool may_store_to(const struct trace *trace, LLVMValueRef pointer) {
    return set_has(trace->pointers, pointer) || (trace->operation == OPERATION_USER && is_local(pointer));
}

static bool follow_use(struct trace *trace, LLVMValueRef user, unsigned k) {
    if (ir_is(user, LLVMStore) && k == 0) return may_store_to(trace, LLVMGetOperand(user, 1));
    if (passes_value_on(trace, user, k) || is_update(trace, user, k) ||
        (trace->operation == OPERATION_USER && ir_is(user, LLVMLoad))) {
        if (set_add(trace->values, user)) list_add(trace->ordered, user);
        return true;
    }
    if (is_extreme(trace) && (LLVMIsACmpInst(user) || calls_matching(user, "^llvm\\.is\\.fpclass"))) {
        list_add_once(trace->tests, user);
        return true;
    }
    return is_dead(user);
}

// Each function below gives the instruction that misuses the partial result, or NULL.

static LLVMValueRef follow_pointer(struct trace *trace, LLVMValueRef pointer) {
    ir_foreach_user(user, pointer) {
        if (ir_is(user, LLVMLoad)) {
            if (set_add(trace->values, user)) list_add(trace->ordered, user);
        } else if (LLVMIsAMemIntrinsic(user)) {
            if (trace->operation != OPERATION_USER || !may_store_to(trace, LLVMGetOperand(user, 0))) return user;
        } else if (ir_is(user, LLVMCall) || ir_is(user, LLVMAtomicRMW) || ir_is(user, LLVMAtomicCmpXchg)) {
            if (trace->operation != OPERATION_USER) return user;
        }
    }
    return NULL;
}

static LLVMValueRef follow_values(struct trace *trace) {
    each(LLVMValueRef, value, trace->ordered)
        ir_foreach_user(user, value)
            ir_foreach_operand(k, user)
                if (LLVMGetOperand(user, k) == value && !follow_use(trace, user, k)) return user;
    return NULL;
}

// `v += v` counts the partial result twice, and `v = c ? v + 1 : 0` drops it.
static LLVMValueRef check_counted_once(const struct trace *trace) {
    each(LLVMValueRef, value, trace->ordered) {
        bool chooses = ir_is(value, LLVMPHI) || ir_is(value, LLVMSelect);
        unsigned partials = 0, others = 0;
        ir_foreach_operand(k, value) {
            LLVMValueRef operand = LLVMGetOperand(value, k);
            partials += is_partial(trace, operand);
            others += !is_partial(trace, operand) && !LLVMIsUndef(operand) && !(ir_is(value, LLVMSelect) && k == 0);
        }
        if (chooses ? others && !trace->tests->len : partials > 1 && !is_extreme(trace)) return value;
    }
    return NULL;
}

static bool assigns_afresh(const struct trace *trace, LLVMValueRef instruction) {
    return ir_is(instruction, LLVMStore) && set_has(trace->pointers, LLVMGetOperand(instruction, 1)) &&
           !is_partial(trace, LLVMGetOperand(instruction, 0));
}

static LLVMValueRef check_assignments(const struct trace *trace, LLVMValueRef function) {
    if (!trace->tests->len)
        ir_foreach_in_function(instruction, function)
            if (assigns_afresh(trace, instruction)) return instruction;
    return NULL;
}

static bool has_one_predecessor(LLVMBasicBlockRef block) {
    return !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(block)));
}

static bool has_other_effect(const struct trace *trace, LLVMValueRef instruction) {
    if (ir_calls(instruction, "printf")) return true;
    ir_foreach_operand(k, instruction) {
        LLVMValueRef pointer = LLVMGetOperand(instruction, k);
        if (writes_through_operand(instruction, k) && !set_has(trace->pointers, pointer) && !is_local(pointer))
            return true;
    }
    return false;
}

// Whether a comparison is true when the other value is below the partial result (-1), above it (1), or neither (0).
static int direction_of(const struct trace *trace, LLVMValueRef test) {
    int direction = 0;
    if (ir_is(test, LLVMICmp)) {
        LLVMIntPredicate is = LLVMGetICmpPredicate(test);
        if (is == LLVMIntSLT || is == LLVMIntSLE || is == LLVMIntULT || is == LLVMIntULE) direction = -1;
        if (is == LLVMIntSGT || is == LLVMIntSGE || is == LLVMIntUGT || is == LLVMIntUGE) direction = 1;
    } else if (ir_is(test, LLVMFCmp)) {
        LLVMRealPredicate is = LLVMGetFCmpPredicate(test);
        if (is == LLVMRealOLT || is == LLVMRealOLE) direction = -1;
        if (is == LLVMRealOGT || is == LLVMRealOGE) direction = 1;
    }
    if (!direction) return 0;
    return direction * (is_partial(trace, LLVMGetOperand(test, 1)) - is_partial(trace, LLVMGetOperand(test, 0)));
}

// Whether one side of a branch puts the other value of the comparison in the partial result's place.
static bool takes_other_value(const struct trace *trace, LLVMBasicBlockRef side) {
    ir_foreach_instruction(instruction, side)
        if (assigns_afresh(trace, instruction)) return true;
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(side);
    if (LLVMGetNumSuccessors(terminator) == 1)
        ir_foreach_phi(phi, LLVMGetSuccessor(terminator, 0))
            for (unsigned k = 0; is_partial(trace, phi) && k < LLVMCountIncoming(phi); k++)
                if (LLVMGetIncomingBlock(phi, k) == side && !is_partial(trace, LLVMGetIncomingValue(phi, k)))
                    return true;
    return false;
}

static LLVMValueRef check_branch(const struct trace *trace, LLVMValueRef branch) {
    int wanted = trace->operation == OPERATION_MIN ? -1 : 1, direction = direction_of(trace, LLVMGetCondition(branch));
    ir_foreach_successor(k, branch) {
        LLVMBasicBlockRef side = LLVMGetSuccessor(branch, k);
        if (!has_one_predecessor(side)) continue;
        if ((k == 0 ? direction : -direction) == -wanted && takes_other_value(trace, side)) return branch;
        ir_foreach_instruction(instruction, side)
            if (has_other_effect(trace, instruction)) return instruction;
    }
    return NULL;
}

// A comparison with a running minimum may decide the new minimum, and nothing else.
static LLVMValueRef follow_tests(struct trace *trace) {
    each(LLVMValueRef, test, trace->tests)
        ir_foreach_user(user, test) {
            LLVMValueRef misuse = ir_is(user, LLVMBr) ? check_branch(trace, user) : NULL;
            if (misuse) return misuse;
            if (has_other_effect(trace, user)) return user;
            if (!LLVMIsATerminatorInst(user) && !is_partial(trace, user)) list_add_once(trace->tests, user);
        }
    return NULL;
}

static LLVMValueRef find_misuse(const struct reduction *reduction) {
    LLVMValueRef address = reduction->variable->address[PART_THREAD], misuse = NULL;
    if (!address) return NULL;
    g_autoptr(GHashTable) pointer_set = map_new();
    g_autoptr(GHashTable) values = map_new();
    g_autoptr(GPtrArray) ordered = list_new();
    g_autoptr(GPtrArray) tests = list_new();
    g_autoptr(GPtrArray) pointers = derived_pointers(address, pointer_set);
    bool is_opaque = reduction->element_class == HD_IMPL_COMPLEX;
    struct trace trace = {is_opaque ? OPERATION_USER : reduction->operation,
                          reduction->element_class == HD_IMPL_BOOL,
                          pointer_set,
                          values,
                          ordered,
                          tests};
    each(LLVMValueRef, pointer, pointers)
        if (!misuse) misuse = follow_pointer(&trace, pointer);
    if (!misuse) misuse = follow_values(&trace);
    if (misuse || trace.operation == OPERATION_USER) return misuse;
    misuse = check_counted_once(&trace);
    if (!misuse) misuse = check_assignments(&trace, ir_function_of(address));
    return misuse ? misuse : follow_tests(&trace);
}

static void suggest_update(const struct reduction *reduction) {
    const char *name = reduction->variable->name, *operation = operation_name(reduction->operation);
    if (reduction->operation == OPERATION_USER)
        remedy("update it as %s = f(%s, value), and read it after the kernel", name, name);
    else if (reduction->operation == OPERATION_MIN || reduction->operation == OPERATION_MAX)
        remedy("update it as if (value %s %s) %s = value, and read it after the kernel; to find a position too, use "
               "hd_reduce_with",
               reduction->operation == OPERATION_MIN ? "<" : ">", name, name);
    else remedy("update it as %s %s= value, and read it after the kernel", name, operation);
}

void check_partial_results(const struct kernel *kernel) {
    each(struct reduction *, reduction, kernel->reductions) {
        LLVMValueRef misuse = find_misuse(reduction);
        if (!misuse) continue;
        error_at(place_in_kernel(kernel, ir_location(misuse)),
                 "'%s' is a partial result inside this kernel, and may only be updated by %s",
                 reduction->variable->name, operation_name(reduction->operation));
        ir_note_inlined_calls(ir_location(misuse));
        note_at(reduction->clause->place, "%s makes it one",
                reduction->clause->combiner ? "hd_reduce_with" : "hd_reduce");
        suggest_update(reduction);
    }
}
