#include "kernel/callees.h"

#include <llvm-c/DebugInfo.h>

#include "ir/source.h"
#include "kernel/library.h"
#include "kernel/symbols.h"
#include "kernel/verify.h"

enum { SATURATED = 1 << 30 };

static const char *const recursion = "a kernel cannot use recursion";

static const char *at_place(struct place place, const char *cause) {
    g_autofree char *text = place.file ? g_strdup_printf("%s:%u: %s", place.file, place.line, cause) : g_strdup(cause);
    return g_intern_string(text);
}

static bool is_wide_atomic(LLVMValueRef instruction) {
    if (!ir_accessed_pointer(instruction) || ir_accessed_bytes(instruction) <= sizeof(uint64_t)) return false;
    return ir_is(instruction, LLVMAtomicCmpXchg) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
}

static bool takes_label_address(LLVMValueRef function) {
    ir_foreach_block(block, function)
        ir_foreach_user(user, LLVMBasicBlockAsValue(block))
            if (LLVMIsABlockAddress(user)) return true;
    return false;
}

// Heddle's own calls are judged after inlining, when the arguments that choose among them are known.
static const char *obstacle_in(LLVMValueRef instruction) {
    LLVMValueRef callee = ir_callee(instruction);
    const char *name = ir_callee_name(instruction);
    if (ir_is(instruction, LLVMAlloca) && is_dynamic_local(instruction))
        return "a kernel cannot have a local variable-length array, or use alloca";
    if (is_wide_atomic(instruction)) return "a function that is called through a pointer cannot use 16-byte atomics";
    if (is_print(instruction) && LLVMGetFirstUse(instruction))
        return "a function that is called through a pointer cannot use the count that printf gives";
    if (g_str_has_prefix(name, "hd_") || g_str_has_prefix(name, "hd.") || is_pointer_call(instruction)) return NULL;
    if (!callee || LLVMIsDeclaration(callee)) return refusal_of(instruction);
    if (is_cpu_intrinsic(name)) return "a kernel cannot use CPU intrinsics";
    if (LLVMGetCalledFunctionType(instruction) != LLVMGlobalGetValueType(callee))
        return "a kernel cannot call a function with other types than it is defined with";
    return NULL;
}

static struct fitness measure(LLVMValueRef function, GHashTable *known) {
    struct fitness fitness = {0};
    uint64_t deepest = 0;
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)))
        return (struct fitness){.cause = "a kernel cannot call a variadic function"};
    if (takes_label_address(function)) return (struct fitness){.cause = "a kernel cannot use the address of a label"};
    ir_foreach_in_function(instruction, function) {
        const char *cause = obstacle_in(instruction);
        if (cause) return (struct fitness){.cause = at_place(ir_place(instruction), cause)};
        LLVMValueRef callee = ir_callee(instruction);
        struct fitness called = callee && !LLVMIsDeclaration(callee) ? fitness_of(callee, known) : (struct fitness){0};
        if (called.cause == recursion) called.cause = at_place(ir_place(instruction), recursion);
        if (called.cause) return called;
        fitness.instructions = MIN(fitness.instructions + called.instructions + 1, SATURATED);
        deepest = MAX(deepest, called.own_bytes);
        if (ir_is(instruction, LLVMAlloca)) fitness.own_bytes += bytes_in_memory(instruction);
    }
    fitness.own_bytes += deepest;
    if (fitness.own_bytes > KERNEL_VARIABLE_LIMIT) fitness.cause = "its variables are over the limit of 64 KiB";
    return fitness;
}

struct fitness fitness_of(LLVMValueRef function, GHashTable *known) {
    const char *name = g_intern_string(ir_name(function));
    struct fitness *fitness = map_get(known, name);
    if (fitness) return *fitness;
    fitness = g_memdup2(&(struct fitness){.cause = recursion}, sizeof *fitness);
    map_put(known, name, fitness);
    return *fitness = measure(function, known);
}

void reset_callees(struct kernel *kernel) {
    struct callees fresh = {
        kernel->callees ? kernel->callees->blamed : map_new(), map_new(), list_new(), map_new(), 0, false};
    kernel->callees = g_memdup2(&fresh, sizeof fresh);
}

void refuse_callee(const struct kernel *kernel, const char *name, const char *cause) {
    name = g_intern_string(name);
    if (set_has(kernel->callees->causes, name)) return;
    list_add(kernel->callees->refused, name);
    map_put(kernel->callees->causes, name, (void *)cause);
}

// Each attempt has its own copy of the metadata, so a call is known by the places that lead to it.
static const char *key_of(LLVMMetadataRef call, LLVMMetadataRef subprogram) {
    LLVMMetadataRef start = LLVMDIBuilderCreateDebugLocation(ir_context(), MAX(LLVMDISubprogramGetLine(subprogram), 1),
                                                             0, subprogram, call);
    g_autoptr(GString) key = g_string_new(ir_function_at(start));
    for (LLVMMetadataRef at = start; at; at = LLVMDILocationGetInlinedAt(at)) {
        unsigned length = 0;
        const char *file = LLVMDIFileGetFilename(LLVMDIScopeGetFile(LLVMDILocationGetScope(at)), &length);
        g_string_append_printf(key, " %.*s:%u:%u", (int)length, file, LLVMDILocationGetLine(at),
                               LLVMDILocationGetColumn(at));
    }
    return g_intern_string(key->str);
}

const char *obstacle_at(const struct kernel *kernel, LLVMValueRef call, LLVMValueRef function) {
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(call), subprogram = LLVMGetSubprogram(function);
    if (!location || !subprogram) return NULL;
    for (LLVMMetadataRef at = location; LLVMDILocationGetInlinedAt(at); at = LLVMDILocationGetInlinedAt(at))
        if (ir_subprogram_of(at) == subprogram) return at_place(ir_place(call), recursion);
    return map_get(kernel->callees->blamed, key_of(location, subprogram));
}

void admit_callee(const struct kernel *kernel, LLVMValueRef call, LLVMValueRef function) {
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(call), subprogram = LLVMGetSubprogram(function);
    if (location && subprogram) set_add(kernel->callees->admitted, key_of(location, subprogram));
}

static const char *admitted_key(const struct callees *callees, LLVMMetadataRef location) {
    if (!g_hash_table_size(callees->admitted)) return NULL;
    for (LLVMMetadataRef at = location, call; at && (call = LLVMDILocationGetInlinedAt(at)); at = call) {
        const char *key = key_of(call, ir_subprogram_of(at));
        if (set_has(callees->admitted, key)) return key;
    }
    return NULL;
}

bool is_in_callee(const struct kernel *kernel, LLVMMetadataRef location) {
    return admitted_key(kernel->callees, location);
}

bool blame_callee(const struct kernel *kernel, LLVMMetadataRef location, const char *format, ...) {
    struct callees *callees = kernel->callees;
    const char *key = admitted_key(callees, location);
    if (!key) return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!set_has(callees->blamed, key)) map_put(callees->blamed, key, (void *)at_place(ir_place_of(location), cause));
    return callees->must_retry = true;
}

void warn_of_left_out(const struct kernel *kernel) {
    if (!kernel->callees->left_out) return;
    warning_at(
        WARNINGS_SHOWN, kernel->place,
        "this kernel has no room for the %u largest of the functions that its pointers may lead to; calling one is "
        "a run-time error",
        kernel->callees->left_out);
    remedy("take the pointer from a const table inside the kernel, so that only that table's functions count");
}
