#include "kernel/verify.h"

#include <string.h>

#include "ir/edit.h"
#include "ir/source.h"
#include "kernel/callees.h"
#include "kernel/deferral.h"
#include "kernel/failures.h"
#include "kernel/library.h"
#include "kernel/markers.h"
#include "kernel/primitives.h"

#define OR_HOST_ONLY "or put it under hd_host_only"

struct refusal {
    char *cause; // NULL if there is none
    const char *remedy;
};

#define REFUSE(way_out, ...) ((struct refusal){g_strdup_printf(__VA_ARGS__), way_out})
#define ACCEPT ((struct refusal){0})

static struct refusal refuse_outside_launch(const char *name) {
    return REFUSE("write the kernel as hd_launch(grid, block)",
                  "%s works only in the body of hd_launch; hd_for has no blocks or warps", name);
}

static struct refusal check_intrinsic(LLVMValueRef call, const char *name) {
    if (g_str_has_prefix(name, "llvm.threadlocal."))
        return REFUSE("copy it to a local variable before the kernel",
                      "a kernel cannot use '%s', which is _Thread_local",
                      ir_global_declaration(LLVMGetOperand(call, 0)).name);
    if (g_str_has_prefix(name, "llvm.experimental.constrained."))
        return REFUSE("compile this file without -frounding-math, -ftrapping-math and FENV_ACCESS",
                      "a kernel cannot use the floating-point environment");
    if (has_match("^llvm\\.(x86|aarch64|arm|eh|va_|returnaddress|frameaddress|read|write_register|debugtrap|"
                  "clear_cache|get\\.rounding|set\\.rounding|thread\\.pointer)",
                  name))
        return REFUSE("write plain C, " OR_HOST_ONLY, "a kernel cannot use the CPU intrinsic '%s'",
                      name + strlen("llvm."));
    return ACCEPT;
}

static bool is_long_double(LLVMValueRef value) {
    return ir_has_kind(value, LLVMX86_FP80TypeKind) || ir_has_kind(value, LLVMFP128TypeKind);
}

// Such a value may be copied, as a member of a struct for instance.
static bool computes_with_long_double(LLVMValueRef instruction) {
    if (!LLVMIsABinaryOperator(instruction) && !LLVMIsAUnaryOperator(instruction) && !LLVMIsACmpInst(instruction) &&
        !LLVMIsACallInst(instruction) && !(LLVMIsACastInst(instruction) && !ir_is(instruction, LLVMBitCast)))
        return false;
    ir_foreach_operand(k, instruction)
        if (is_long_double(LLVMGetOperand(instruction, k))) return true;
    return is_long_double(instruction);
}

static struct refusal check_call(LLVMValueRef call, bool has_blocks) {
    if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
        return REFUSE("write plain C, " OR_HOST_ONLY, "a kernel cannot use inline assembly");
    const char *name = ir_callee_name(call);
    if (LLVMGetIntrinsicID(ir_callee(call))) return check_intrinsic(call, name);
    if (g_str_equal(name, MARKER_LAUNCH_ONLY))
        return has_blocks ? ACCEPT : refuse_outside_launch(ir_string_text(LLVMGetOperand(call, 0)));
    if (g_str_equal(name, MARKER_ENTER_LAUNCH))
        return REFUSE("use hd_for, which a thread runs as a loop, " OR_HOST_ONLY,
                      "device code cannot start an hd_launch");
    if (is_device_function(name)) return ACCEPT;
    if (g_str_equal(name, "__errno_location"))
        return REFUSE("test the result instead, " OR_HOST_ONLY, "a kernel cannot use errno, which is _Thread_local");
    if (g_str_has_prefix(name, "hd_"))
        return REFUSE("call it before or after the kernel, " OR_HOST_ONLY,
                      "a kernel cannot call 'hd_%s', which is for host code",
                      name + strlen(g_str_has_prefix(name, MARKER_PREFIX) ? MARKER_PREFIX : "hd_"));
    if (is_host_function(name))
        return REFUSE("call it before or after the kernel, " OR_HOST_ONLY,
                      "a kernel cannot call '%s', which is not one of the library functions that devices have", name);
    return REFUSE("if it is yours, compile it with hdcc, and link it as an object or in a static library, not in a "
                  "shared one; otherwise put the call under hd_host_only",
                  "a kernel cannot call '%s', which has no definition that hdcc compiled and is not one of the library "
                  "functions that devices have",
                  name);
}

static struct refusal check_addresses(LLVMValueRef instruction, bool has_blocks, GHashTable *seen) {
    g_autoptr(GPtrArray) globals = list_new();
    collect_addressed_globals(instruction, seen, globals);
    each(LLVMValueRef, global, globals) {
        // The headers' own variables belong to calls that are refused by name.
        if (is_shared_variable(global) && !has_blocks && !g_str_has_prefix(ir_name(global), MARKER_PREFIX)) {
            g_autofree char *what = g_strdup_printf("the hd_shared variable '%s'", ir_global_declaration(global).name);
            return refuse_outside_launch(what);
        }
    }
    return ACCEPT;
}

static struct refusal check(LLVMValueRef instruction, bool has_blocks, GHashTable *seen) {
    if (ir_is(instruction, LLVMAlloca) && LLVMGetAlignment(instruction) > HD_MAX_ALIGNMENT)
        return REFUSE("lower its alignment", "a kernel cannot have a variable aligned to more than 256 bytes");
    if (ir_is(instruction, LLVMCallBr) || ir_is(instruction, LLVMIndirectBr))
        return REFUSE("write plain C, " OR_HOST_ONLY, "a kernel cannot use inline assembly or a computed 'goto'");
    if (computes_with_long_double(instruction))
        return REFUSE("use double", "a kernel cannot do long double arithmetic");
    struct refusal refusal = ir_is(instruction, LLVMCall) ? check_call(instruction, has_blocks) : ACCEPT;
    return refusal.cause ? refusal : check_addresses(instruction, has_blocks, seen);
}

const char *refusal_of(LLVMValueRef instruction) {
    g_autoptr(GHashTable) seen = map_new();
    g_autofree char *cause = check(instruction, true, seen).cause;
    return g_intern_string(cause);
}

static struct refusal check_pin(const struct kernel *kernel, LLVMValueRef call) {
    unsigned size = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
    if (size == kernel->warp_size) return ACCEPT;
    return REFUSE("compile both files with the same --hd-warp-size",
                  "this function was compiled with --hd-warp-size=%u, and the kernel that calls it was not", size);
}

void verify_kernel_part(const struct kernel *kernel, enum kernel_part part, LLVMValueRef function) {
    g_autoptr(GHashTable) seen = map_new();
    g_autoptr(GHashTable) reported = map_new();
    ir_foreach_in_function(instruction, function) {
        if (kernel->is_deferred && call_needs_link(instruction)) continue;
        struct refusal refusal = ir_calls(instruction, PINNED_WARP_SIZE)
                                     ? check_pin(kernel, instruction)
                                     : check(instruction, kernel->kind != HD_KERNEL_FOR && part == PART_THREAD, seen);
        g_autofree char *cause = refusal.cause;
        // Another callee may use the same variable.
        if (cause) g_hash_table_remove_all(seen);
        if (!cause || blame_callee(kernel, ir_location(instruction), "%s", cause) ||
            !set_add(reported, g_intern_string(cause)))
            continue;
        error_at(place_in_kernel(kernel, ir_location(instruction)), "%s", cause);
        note_way_to(kernel, ir_location(instruction));
        remedy("%s", refusal.remedy);
    }
}

struct place place_in_kernel(const struct kernel *kernel, LLVMMetadataRef location) {
    return location ? ir_place_of(location) : kernel->place;
}

void note_way_to(const struct kernel *kernel, LLVMMetadataRef location) {
    ir_note_inlined_calls(location);
    struct place place = place_in_kernel(kernel, location);
    if (place.file != kernel->place.file || place.line != kernel->place.line)
        note_at(kernel->place, "in the kernel that starts here");
}

bool is_device_function(const char *name) {
    struct library_function library;
    return find_primitive(name) || g_str_equal(name, MARKER_ALL_ARRIVE) || is_failure_function(name) ||
           g_str_has_prefix(name, "hd.") || find_library_function(name, &library);
}

bool is_cpu_intrinsic(const char *name) {
    return g_str_has_prefix(name, "_mm_") || g_str_has_prefix(name, "_mm256_") || g_str_has_prefix(name, "_mm512_");
}

bool is_pointer_call(LLVMValueRef instruction) {
    if (!ir_is(instruction, LLVMCall) || LLVMIsAInlineAsm(LLVMGetCalledValue(instruction))) return false;
    return !ir_callee(instruction) || LLVMGetLinkage(ir_callee(instruction)) == LLVMExternalWeakLinkage;
}

// Clang names a variable-length array so, and a program may too. Only the array stands behind other code.
bool is_dynamic_local(LLVMValueRef alloca) {
    LLVMValueRef before = LLVMGetPreviousInstruction(alloca);
    return !LLVMIsAConstant(LLVMGetOperand(alloca, 0)) ||
           LLVMGetInstructionParent(alloca) != LLVMGetEntryBasicBlock(ir_function_of(alloca)) ||
           (ir_is_numbered(ir_name(alloca), "vla") && before && !ir_is(before, LLVMAlloca));
}

uint64_t bytes_in_memory(LLVMValueRef alloca) {
    enum { SMALL_VARIABLE = 32 };
    uint64_t bytes = ir_alloca_bytes(alloca);
    return bytes > SMALL_VARIABLE && LLVMGetFirstUse(alloca) ? bytes : 0;
}

bool is_shared_variable(LLVMValueRef global) {
    return LLVMIsAGlobalVariable(global) && g_strcmp0(LLVMGetSection(global), MARKER_SHARED_SECTION) == 0;
}

void collect_addressed_globals(LLVMValueRef instruction, GHashTable *seen, GPtrArray *globals) {
    unsigned count =
        ir_is(instruction, LLVMCall) ? LLVMGetNumArgOperands(instruction) : (unsigned)LLVMGetNumOperands(instruction);
    for (unsigned k = 0; k < count; k++) ir_collect_globals(LLVMGetOperand(instruction, k), seen, globals);
}
