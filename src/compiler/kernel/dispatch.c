#include "kernel/dispatch.h"

#include <stddef.h>

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/source.h"
#include "kernel/callees.h"
#include "kernel/deferral.h"
#include "kernel/inline.h"
#include "kernel/library.h"
#include "kernel/primitives.h"
#include "kernel/symbols.h"
#include "kernel/tables.h"
#include "kernel/verify.h"

enum {
    DEPTH_LIMIT = 8,            // calls through pointers, one inside the other
    INSTRUCTION_BUDGET = 60000, // unoptimised, for the functions that one kernel's own calls may lead to
    NESTED_BUDGET = 8000,       // the same for each further depth, where the choices multiply
    MOST_COMPARISONS = 16,      // more addresses than this are searched
};

struct dispatcher {
    LLVMModuleRef device;
    GHashTable *taken, *fitness;
    int depth;
};

struct candidate {
    LLVMValueRef function;
    struct fitness fitness;
};

// What is left for the calls of one kernel.
struct budget {
    uint64_t instructions, own_bytes;
    unsigned calls;
};

// The names of the functions that a pointer can be, if it comes from nothing but constants; otherwise NULL.
static GPtrArray *traced_targets(LLVMValueRef pointer, const char *signature) {
    g_autoptr(GPtrArray) names = list_new();
    g_autoptr(GPtrArray) pending = list_new();
    g_autoptr(GHashTable) seen = map_new();
    g_autoptr(GHashTable) listed = map_new();
    list_add(pending, pointer);
    each(LLVMValueRef, value, pending) {
        if (!set_add(seen, value) || LLVMIsNull(value) || LLVMIsUndef(value)) continue;
        if (LLVMIsAFunction(value)) {
            LLVMTypeRef type = LLVMGlobalGetValueType(value);
            if (signature_of(type) == signature) list_add(names, g_intern_string(ir_name(value)));
            else if (LLVMIsDeclaration(value) && LLVMIsFunctionVarArg(type)) return NULL; // it may lack a prototype
        } else if (is_defined_constant(value)) {
            ir_collect_globals(LLVMGetInitializer(value), listed, pending);
        } else if (ir_is(value, LLVMPHI) || ir_is(value, LLVMSelect)) {
            for (unsigned k = ir_is(value, LLVMSelect); k < (unsigned)LLVMGetNumOperands(value); k++)
                list_add(pending, ir_base_pointer(LLVMGetOperand(value, k)));
        } else if (ir_is(value, LLVMLoad)) {
            list_add(pending, ir_base_pointer(LLVMGetOperand(value, 0)));
        } else {
            return NULL;
        }
    }
    return g_steal_pointer(&names);
}

static GPtrArray *targets_of(const struct dispatcher *dispatcher, LLVMValueRef call) {
    const char *signature = signature_of(type_called(call));
    GPtrArray *names = traced_targets(LLVMGetCalledValue(call), signature);
    if (names || !dispatcher->taken) return names;
    names = map_get(dispatcher->taken, signature);
    return names ? g_ptr_array_ref(names) : list_new();
}

static int by_size(const void *a, const void *b) {
    uint64_t x = ((const struct candidate *)a)->fitness.instructions;
    uint64_t y = ((const struct candidate *)b)->fitness.instructions;
    return (x > y) - (x < y);
}

static struct candidate consider(const struct dispatcher *dispatcher, const struct kernel *kernel, LLVMValueRef call,
                                 const char *name) {
    struct candidate candidate = {LLVMGetNamedFunction(dispatcher->device, name), {.instructions = 1}};
    struct library_function library;
    if (candidate.function && !LLVMIsDeclaration(candidate.function)) {
        candidate.fitness = fitness_of(candidate.function, dispatcher->fitness);
        if (!candidate.fitness.cause) candidate.fitness.cause = obstacle_at(kernel, call, candidate.function);
    } else if (!find_library_function(name, &library) || library.kind == LIBRARY_PRINT) {
        candidate.fitness.cause =
            "hdcc did not compile it, and it is not one of the library functions that devices have";
    } else if (!candidate.function) {
        candidate.function = LLVMAddFunction(dispatcher->device, name, type_called(call));
    }
    if (!candidate.fitness.cause && LLVMGlobalGetValueType(candidate.function) != type_called(call))
        candidate.fitness.cause = "it is declared with other types than the call has";
    if (!candidate.fitness.cause && dispatcher->depth == DEPTH_LIMIT)
        candidate.fitness.cause = "calls through pointers can be only 8 deep";
    return candidate;
}

// The smallest functions come first, for as long as this call's share of the budget lasts.
static GPtrArray *choose(const struct dispatcher *dispatcher, const struct kernel *kernel, LLVMValueRef call,
                         GPtrArray *names, struct budget *budget) {
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(struct candidate));
    each(const char *, name, names) {
        struct candidate candidate = consider(dispatcher, kernel, call, name);
        if (candidate.fitness.cause) refuse_callee(kernel, name, candidate.fitness.cause);
        else g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, by_size);
    GPtrArray *chosen = list_new();
    uint64_t share = budget->instructions / budget->calls--;
    for (unsigned k = 0; k < candidates->len; k++) {
        struct candidate candidate = g_array_index(candidates, struct candidate, k);
        if (candidate.fitness.instructions > share || candidate.fitness.own_bytes > budget->own_bytes) {
            refuse_callee(kernel, ir_name(candidate.function),
                          "the kernel had no room for it among the functions of its type; choose it from a const "
                          "table, or call it by name");
            continue;
        }
        share -= candidate.fitness.instructions;
        budget->instructions -= candidate.fitness.instructions;
        budget->own_bytes -= candidate.fitness.own_bytes;
        admit_callee(kernel, call, candidate.function);
        list_add(chosen, candidate.function);
    }
    if (!dispatcher->depth) kernel->callees->left_out += candidates->len - chosen->len;
    return chosen;
}

// Each of these gives the pointer's place among the functions, or -1.
static LLVMValueRef compare(LLVMBuilderRef builder, LLVMValueRef pointer, GPtrArray *functions) {
    LLVMValueRef number = ir_i32(-1);
    for (unsigned k = 0; k < functions->len; k++)
        number = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, pointer, functions->pdata[k], ""),
                                 ir_i32(k), number, "");
    return number;
}

static LLVMValueRef search(LLVMBuilderRef builder, LLVMValueRef pointer, GPtrArray *functions) {
    enum { ENTRY = sizeof(struct hd_search_entry) };
    g_autoptr(GPtrArray) words = list_new();
    for (unsigned k = 0; k < functions->len; k++) list_add(words, functions->pdata[k]), list_add(words, ir_i64(k));
    LLVMValueRef table = ir_record(ir_current_module(builder), SEARCH_TABLE, (LLVMValueRef *)words->pdata, words->len);
    LLVMSetExternallyInitialized(table, true);
    LLVMValueRef wanted = LLVMBuildPtrToInt(builder, pointer, ir_int(64), ""), offset = ir_i64(0);
    for (int64_t length = functions->len; length > 1; length -= length / 2) {
        LLVMValueRef middle = LLVMBuildAdd(builder, offset, ir_i64(length / 2 * ENTRY), "");
        LLVMValueRef address = ir_load(builder, ir_int(64), ir_advance(builder, table, middle), 8);
        offset = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULE, address, wanted, ""), middle, offset, "");
    }
    LLVMValueRef entry = ir_advance(builder, table, offset);
    LLVMValueRef is_found = LLVMBuildICmp(builder, LLVMIntEQ, ir_load(builder, ir_int(64), entry, 8), wanted, "");
    LLVMValueRef number =
        ir_load(builder, ir_int(64), ir_offset(builder, entry, offsetof(struct hd_search_entry, number)), 8);
    return LLVMBuildSelect(builder, is_found, LLVMBuildTrunc(builder, number, ir_int(32), ""), ir_i32(-1), "");
}

static void refuse_unless_found(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef number) {
    struct place place = ir_place(call);
    LLVMValueRef file = place.file ? ir_string(ir_module_of(call), place.file) : ir_null();
    LLVMValueRef address = LLVMBuildPtrToInt(builder, LLVMGetCalledValue(call), ir_int(64), "");
    ir_call_named(builder, PRIMITIVE_REFUSE_INDEX_IF, ir_void(),
                  IR_VALUES(LLVMBuildICmp(builder, LLVMIntSLT, number, ir_i32(0), ""), file, ir_i32(place.line),
                            ir_i64(0), ir_i64(HD_DIMENSION_OF_CALLS), address, ir_i64(0), ir_i64(0)));
}

static void expand(LLVMValueRef call, GPtrArray *functions) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    LLVMValueRef number =
        (functions->len > MOST_COMPARISONS ? search : compare)(builder, LLVMGetCalledValue(call), functions);
    refuse_unless_found(builder, call, number);
    bool gives_value = !ir_has_kind(call, LLVMVoidTypeKind);
    if (!functions->len) {
        ir_replace(call, gives_value ? LLVMConstNull(LLVMTypeOf(call)) : NULL);
        return;
    }
    LLVMBasicBlockRef after = LLVMGetInstructionParent(call), before = ir_split_before(call);
    LLVMValueRef result = gives_value ? LLVMBuildPhi(builder, LLVMTypeOf(call), "") : NULL, choice = NULL;
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    for (unsigned k = 0; k < functions->len; k++) {
        LLVMBasicBlockRef block = LLVMInsertBasicBlockInContext(ir_context(), after, "hd.callee");
        LLVMPositionBuilderAtEnd(builder, before);
        if (choice) LLVMAddCase(choice, ir_i32(k), block);
        else choice = LLVMBuildSwitch(builder, number, block, functions->len);
        LLVMPositionBuilderAtEnd(builder, block);
        LLVMValueRef value = call_like(builder, call, functions->pdata[k]);
        LLVMBuildBr(builder, after);
        if (result) ir_add_incoming(result, value, block);
    }
    ir_replace(call, result);
}

static bool expand_kernel(const struct dispatcher *dispatcher, struct kernel *kernel) {
    g_autoptr(GPtrArray) calls = list_new();
    struct budget budget = {dispatcher->depth ? NESTED_BUDGET : INSTRUCTION_BUDGET, KERNEL_VARIABLE_LIMIT, 0};
    for (int part = 0; part < PART_COUNT && kernel->parts[part]; part++)
        ir_foreach_in_function(instruction, kernel_part(kernel, dispatcher->device, part)) {
            if (is_pointer_call(instruction)) list_add(calls, instruction);
            if (ir_is(instruction, LLVMAlloca)) budget.own_bytes -= MIN(ir_alloca_bytes(instruction), budget.own_bytes);
        }
    budget.calls = calls->len;
    each(LLVMValueRef, call, calls) {
        g_autoptr(GPtrArray) names = targets_of(dispatcher, call);
        if (!dispatcher->taken && (!names || any_needs_link(dispatcher->device, names))) {
            kernel->is_deferred = true;
            return false;
        }
        g_autoptr(GPtrArray) functions = choose(dispatcher, kernel, call, names, &budget);
        expand(call, functions);
    }
    return calls->len;
}

void dispatch_calls(LLVMModuleRef device, GPtrArray *kernels, GHashTable *taken) {
    g_autoptr(GHashTable) fitness = map_new_owning(g_free);
    g_autoptr(GPtrArray) pending = g_ptr_array_copy(kernels, NULL, NULL);
    for (struct dispatcher dispatcher = {device, taken, fitness, 0}; pending->len && !error_count();
         dispatcher.depth++) {
        for (unsigned k = pending->len; k--;)
            if (!expand_kernel(&dispatcher, pending->pdata[k])) g_ptr_array_remove_index(pending, k);
        if (pending->len) inline_kernels(device, pending);
    }
}
