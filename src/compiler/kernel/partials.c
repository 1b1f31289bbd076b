#include "kernel/partials.h"

#include <heddle/impl/types.h>

#include "ir/source.h"
#include "kernel/callees.h"
#include "kernel/library.h"
#include "kernel/partial_trace.h"
#include "kernel/reductions.h"
#include "kernel/verify.h"
#include "kernel/writes.h"

static bool is_extreme(const struct trace *trace) {
    return trace->operation == OPERATION_MIN || trace->operation == OPERATION_MAX;
}

static bool is_bool(const struct trace *trace) { return trace->reduction->element_class == HD_IMPL_BOOL; }

// For a bool, `v = true` is `v |= true`, and `v = false` is `v &= false`.
static bool absorbs(const struct trace *trace, LLVMValueRef value) {
    if (!is_bool(trace) || !LLVMIsAConstantInt(value)) return false;
    return trace->operation == (LLVMIsNull(value) ? OPERATION_AND : OPERATION_OR);
}

static void add_value(struct trace *trace, LLVMValueRef value) {
    if (set_add(trace->values, value)) list_add(trace->ordered, value);
}

static bool is_dead(LLVMValueRef instruction) {
    if (LLVMIsATerminatorInst(instruction) || ir_accessed_pointer(instruction)) return false;
    if (ir_is(instruction, LLVMCall) && !ir_is_pure_call(instruction)) return false;
    ir_foreach_user(user, instruction)
        if (ir_is(user, LLVMPHI) || !is_dead(user)) return false;
    return true;
}

static bool passes_value_on(const struct trace *trace, LLVMValueRef user, unsigned k) {
    if (ir_is(user, LLVMICmp) && is_bool(trace)) return LLVMIsNull(LLVMGetOperand(user, 1));
    return (LLVMIsACastInst(user) && !ir_is(user, LLVMIntToPtr)) || ir_is(user, LLVMPHI) || ir_is(user, LLVMFreeze) ||
           ir_is(user, LLVMExtractValue) || (ir_is(user, LLVMSelect) && k != 0);
}

static bool calls_matching(LLVMValueRef user, const char *pattern) {
    return ir_is(user, LLVMCall) && has_match(pattern, ir_callee_name(user));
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
    case OPERATION_USER: return ir_is(user, LLVMLoad) || (!ir_accessed_pointer(user) && !is_print(user));
    }
    return false;
}

static bool may_store_to(const struct trace *trace, LLVMValueRef pointer) {
    return set_has(trace->pointers, pointer) || (trace->operation == OPERATION_USER && is_local(pointer));
}

// `v = v || x` and `v = v && x` skip x when v alone decides the result.
static bool follow_short_circuit(struct trace *trace, LLVMValueRef branch) {
    if (!ir_is(branch, LLVMBr)) return false;
    ir_foreach_phi(phi, LLVMGetSuccessor(branch, trace->operation == OPERATION_AND))
        for (unsigned k = 0; k < LLVMCountIncoming(phi); k++)
            if (LLVMGetIncomingBlock(phi, k) == LLVMGetInstructionParent(branch) &&
                absorbs(trace, LLVMGetIncomingValue(phi, k))) {
                add_value(trace, phi);
                return true;
            }
    return false;
}

static bool follow_use(struct trace *trace, LLVMValueRef user, unsigned k) {
    if (ir_is(user, LLVMStore) && k == 0) return may_store_to(trace, LLVMGetOperand(user, 1));
    bool is_test = LLVMIsATerminatorInst(user)
                       ? trace->operation == OPERATION_USER || follow_short_circuit(trace, user)
                       : is_extreme(trace) && (LLVMIsACmpInst(user) || calls_matching(user, "^llvm\\.is\\.fpclass"));
    if (is_test) list_add_once(trace->tests, user);
    else if (passes_value_on(trace, user, k) || is_update(trace, user, k)) add_value(trace, user);
    else return is_dead(user);
    return true;
}

// Each function below gives the instruction that misuses the partial result, or NULL.

static LLVMValueRef follow_pointer(struct trace *trace, LLVMValueRef pointer) {
    ir_foreach_user(user, pointer) {
        if (ir_is(user, LLVMLoad)) {
            add_value(trace, user);
        } else if (LLVMIsAMemIntrinsic(user)) {
            if (trace->operation != OPERATION_USER || !may_store_to(trace, LLVMGetOperand(user, 0))) return user;
            trace->is_copied = true;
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
            others += !is_partial(trace, operand) && !LLVMIsUndef(operand) && !absorbs(trace, operand) &&
                      !(ir_is(value, LLVMSelect) && k == 0);
        }
        if (chooses ? others && !trace->tests->len : partials > 1 && !is_extreme(trace)) return value;
    }
    return NULL;
}

// A user's function may choose a new value by any test, so there the only sure sign is that nothing reads the old one.
static LLVMValueRef check_assignments(const struct trace *trace, LLVMValueRef function) {
    if (trace->operation == OPERATION_USER ? trace->ordered->len || trace->is_copied
                                           : trace->tests->len && is_extreme(trace))
        return NULL;
    ir_foreach_in_function(instruction, function)
        if (assigns_afresh(trace, instruction) && !absorbs(trace, LLVMGetOperand(instruction, 0))) return instruction;
    return NULL;
}

static unsigned bits_of_integer(LLVMValueRef value) {
    return ir_has_kind(value, LLVMIntegerTypeKind) ? LLVMGetIntTypeWidth(LLVMTypeOf(value)) : 0;
}

// The partial result starts as the identity, which is often the type's least or greatest value.
static bool changes_identity(const struct trace *trace, LLVMValueRef use) {
    int class = trace->reduction->element_class;
    unsigned bits = trace->reduction->element_bytes * 8;
    if (class == HD_IMPL_REAL) return ir_is(use, LLVMFPToSI) || ir_is(use, LLVMFPToUI);
    if (class != HD_IMPL_SIGNED && class != HD_IMPL_UNSIGNED) return false;
    if (ir_is(use, LLVMTrunc)) return bits_of_integer(use) < bits;
    if (trace->operation == OPERATION_MULTIPLY) return ir_is(use, LLVMSIToFP) || ir_is(use, LLVMUIToFP);
    if (!is_extreme(trace)) return false;
    LLVMIntPredicate order = ir_is(use, LLVMICmp) ? LLVMGetICmpPredicate(use) : LLVMIntEQ;
    bool as_unsigned = (order >= LLVMIntUGT && order <= LLVMIntULE) || ir_is(use, LLVMZExt) || ir_is(use, LLVMUIToFP);
    bool as_signed = order >= LLVMIntSGT || ir_is(use, LLVMSExt) || ir_is(use, LLVMSIToFP);
    return class == HD_IMPL_SIGNED ? as_unsigned : as_signed && bits_of_integer(LLVMGetOperand(use, 0)) == bits;
}

static LLVMValueRef check_conversions(const struct trace *trace) {
    each(LLVMValueRef, value, trace->ordered)
        ir_foreach_user(user, value)
            if (changes_identity(trace, user) && !is_dead(user)) return user;
    return NULL;
}

static LLVMValueRef find_misuse(struct trace *trace, GPtrArray *pointers, LLVMValueRef function) {
    LLVMValueRef misuse = NULL;
    each(LLVMValueRef, pointer, pointers)
        if (!misuse) misuse = follow_pointer(trace, pointer);
    if (!misuse) misuse = follow_values(trace);
    if (!misuse && trace->operation != OPERATION_USER) misuse = check_counted_once(trace);
    if (!misuse) misuse = check_assignments(trace, function);
    return misuse ? misuse : check_tests(trace, function);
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

// Gives a misuse, or NULL. If there is none, a `conversion` that is not NULL gets one that is wrong, or NULL.
static LLVMValueRef trace_partial(const struct reduction *reduction, LLVMValueRef address, LLVMValueRef *conversion) {
    g_autoptr(GHashTable) pointer_set = map_new();
    g_autoptr(GHashTable) values = map_new();
    g_autoptr(GPtrArray) ordered = list_new();
    g_autoptr(GPtrArray) tests = list_new();
    g_autoptr(GPtrArray) pointers = derived_pointers(address, pointer_set);
    // A complex product mixes the two parts, and a small complex number travels as a vector.
    bool is_opaque = reduction->element_class == HD_IMPL_COMPLEX;
    struct trace trace = {
        reduction, is_opaque ? OPERATION_USER : reduction->operation, pointer_set, values, ordered, tests, false};
    LLVMValueRef misuse = find_misuse(&trace, pointers, ir_function_of(address));
    if (!misuse && conversion) *conversion = check_conversions(&trace);
    return misuse;
}

bool updates_only_by(const struct reduction *reduction, LLVMValueRef address) {
    return !trace_partial(reduction, address, NULL);
}

static void check_partial_result(const struct kernel *kernel, const struct reduction *reduction, LLVMValueRef address) {
    LLVMValueRef conversion = NULL, misuse = trace_partial(reduction, address, &conversion);
    LLVMValueRef blamed = misuse ? misuse : conversion;
    if (!blamed ||
        blame_callee(kernel, ir_location(blamed), "it misuses the partial result '%s'", reduction->variable->name))
        return;
    error_at(place_in_kernel(kernel, ir_location(blamed)), "'%s' is a partial result inside this kernel, %s %s",
             reduction->variable->name,
             misuse ? "and may only be updated by"
                    : "and is converted here to a type that changes it or the identity of",
             operation_name(reduction->operation));
    ir_note_inlined_calls(ir_location(blamed));
    note_at(reduction->clause->place, "%s makes it one", clause_keyword(reduction->clause));
    if (misuse) suggest_update(reduction);
    else remedy("convert the other value to the type of '%s' instead", reduction->variable->name);
}

void check_partial_results(const struct kernel *kernel) {
    each(struct reduction *, reduction, kernel->reductions) {
        LLVMValueRef address = reduction->variable->address[PART_THREAD];
        if (address) check_partial_result(kernel, reduction, address);
    }
}
