#include "kernel/inline.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "ir/source.h"
#include "kernel/overruns.h"
#include "kernel/symbols.h"
#include "kernel/verify.h"

enum {
    INSTRUCTION_LIMIT = 400000, // unoptimised, in one kernel after inlining
    DEPTH_LIMIT = 2000,         // calls, one inside the other
    OWN_LEVELS = 16,            // more than the parts, outlined bodies and helpers around those calls
    POINTER_DEPTH_LIMIT = 16,   // calls through constant pointers, one inside the other
};

struct summary {
    bool is_active; // the walk is inside it
    uint64_t instructions, own_bytes;
    unsigned height;      // the functions on the longest chain of calls from here, this one included
    LLVMValueRef largest; // the largest local variable on the deepest chain of calls
};

struct walk {
    const struct kernel *kernel;
    GHashTable *summaries;
    GPtrArray *callees; // each that has a summary
    GPtrArray *chain;   // the calls that lead here, outermost first
};

// Outlined bodies and Heddle's own helpers are no part of the user's chain of calls.
static bool is_users_call(LLVMValueRef call) {
    return !g_str_has_prefix(ir_callee_name(call), "hd.") && !g_str_has_prefix(ir_callee_name(call), "hd_impl_");
}

static void note_chain(const struct walk *walk) {
    for (unsigned k = walk->chain->len; k--;) {
        LLVMValueRef call = walk->chain->pdata[k];
        if (is_users_call(call)) note_at(ir_place(call), "in '%s', called from here", ir_callee_name(call));
    }
    note_at(walk->kernel->place, "in the kernel that starts here");
}

static bool check_callee(const struct walk *walk, LLVMValueRef call) {
    LLVMValueRef callee = ir_callee(call);
    const char *name = ir_name(callee), *way_out;
    const struct summary *summary = map_get(walk->summaries, callee);
    if (summary && summary->is_active) {
        error_at(ir_place(call), "a kernel cannot use recursion, and '%s' is called while it is running", name);
        way_out = "write it as a loop, with a fixed-size array for a stack";
    } else if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee))) {
        error_at(ir_place(call), "a kernel cannot call '%s', which is a variadic function", name);
        way_out = "give it fixed parameters, or put the call under hd_host_only";
    } else if (is_cpu_intrinsic(name)) {
        error_at(ir_place(call), "a kernel cannot use the CPU intrinsic '%s'", name);
        way_out = "write plain C, which hdcc vectorises, or put the call under hd_host_only";
    } else if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee)) {
        error_at(ir_place(call), "a kernel calls '%s' with other types than it is defined with", name);
        way_out = "declare it with a prototype, and call it without a cast";
    } else {
        return true;
    }
    note_chain(walk);
    remedy("%s", way_out);
    return false;
}

// Checked before inlining, which could make the length a constant.
static void refuse_dynamic_local(const struct walk *walk, LLVMValueRef alloca) {
    error_at(ir_place(alloca), "a kernel cannot have a local variable-length array, or use alloca");
    note_chain(walk);
    remedy("give the array a constant size, or allocate it with hd_new");
}

static void add_local(const struct walk *walk, struct summary *summary, LLVMValueRef alloca) {
    if (is_dynamic_local(alloca)) refuse_dynamic_local(walk, alloca);
    uint64_t bytes = bytes_in_memory(alloca);
    if (!bytes) return;
    summary->own_bytes += bytes;
    if (!summary->largest || bytes > ir_alloca_bytes(summary->largest)) summary->largest = alloca;
}

static struct summary summarise(struct walk *walk, LLVMValueRef function) {
    struct summary *summary = map_get(walk->summaries, function), deepest = {0};
    if (summary) return *summary;
    summary = g_new0(struct summary, 1);
    summary->is_active = true;
    map_put(walk->summaries, function, summary);
    summary->height = 1;
    // The walk itself must not run out of stack.
    if (walk->chain->len > DEPTH_LIMIT + OWN_LEVELS) {
        summary->is_active = false;
        return *summary;
    }
    ir_foreach_in_function(instruction, function) {
        summary->instructions++;
        if (ir_is(instruction, LLVMAlloca)) add_local(walk, summary, instruction);
        LLVMValueRef callee = ir_callee(instruction);
        if (!callee || LLVMIsDeclaration(callee) || !check_callee(walk, instruction)) continue;
        if (!set_has(walk->summaries, callee)) list_add(walk->callees, callee);
        list_add(walk->chain, instruction);
        struct summary called = summarise(walk, callee);
        list_pop(walk->chain);
        summary->instructions = MIN(summary->instructions + called.instructions, INSTRUCTION_LIMIT + 1);
        summary->height = MAX(summary->height, called.height + 1);
        if (called.own_bytes > deepest.own_bytes) deepest = called;
    }
    if (deepest.own_bytes > summary->own_bytes) summary->largest = deepest.largest;
    summary->own_bytes += deepest.own_bytes;
    summary->is_active = false;
    return *summary;
}

static void refuse_own_bytes(const struct kernel *kernel, struct summary summary) {
    g_autoptr(GHashTable) declarations = ir_declarations(ir_function_of(summary.largest));
    const struct declaration *declared = map_get(declarations, summary.largest);
    error_at(kernel->place,
             "each thread of this kernel has %" G_GUINT64_FORMAT " bytes of variables of its own, over "
             "the limit of 64 KiB; the largest is '%s'",
             summary.own_bytes, declared ? declared->name : ir_name(summary.largest));
    if (declared) note_at(declared->place, "declared here");
    remedy("allocate it with hd_new, and give each thread a part");
}

static void check_part(struct walk *walk, LLVMValueRef function, bool is_raw) {
    const struct kernel *kernel = walk->kernel;
    struct summary summary = summarise(walk, function);
    if (summary.height > DEPTH_LIMIT + OWN_LEVELS) {
        error_at(kernel->place, "this kernel has a chain of calls that is deeper than the limit of %d", DEPTH_LIMIT);
        remedy("call the functions one after another, or from a loop, instead of each from the last");
    } else if (summary.instructions > INSTRUCTION_LIMIT) {
        error_at(kernel->place, "with every call inlined, this kernel is over the limit of %d instructions",
                 INSTRUCTION_LIMIT);
        remedy("split it into several kernels, or call large functions from loops instead of from many places");
    } else if (is_raw && summary.own_bytes > KERNEL_VARIABLE_LIMIT) {
        refuse_own_bytes(kernel, summary);
    }
}

static LLVMValueRef remaining_call(const struct kernel *kernel, LLVMModuleRef device) {
    for (int part = 0; part < PART_COUNT; part++)
        if (kernel->parts[part])
            ir_foreach_in_function(instruction, kernel_part(kernel, device, part))
                if (ir_callee(instruction) && !LLVMIsDeclaration(ir_callee(instruction))) return instruction;
    return NULL;
}

// These passes keep every call and store, and the shape of what remains.
static void simplify(LLVMValueRef function) {
    hold_overruns(function);
    ir_run_function_passes(
        function,
        "lower-expect,lower-constant-intrinsics,sroa<preserve-cfg>,sccp,unreachableblockelim,sroa<preserve-cfg>", NULL);
}

// LLVM inlines in the module's order, which for a chain that is defined from the bottom up copies each function once
// for every level above it. So a round leaves every eighth level of those that remain.
static void inline_callees(LLVMModuleRef device, GPtrArray *left, GHashTable *summaries) {
    for (unsigned spacing = 8; left->len; spacing *= 8) {
        for (unsigned k = left->len; k--;) {
            const struct summary *summary = map_get(summaries, left->pdata[k]);
            if (summary->height % spacing)
                ir_add_attributes(g_ptr_array_steal_index_fast(left, k), LLVMAttributeFunctionIndex, "alwaysinline");
        }
        ir_run_passes(device, "always-inline", NULL);
    }
}

// A call without a prototype has a variadic type, as has one through a pointer without one that turns out to be
// constant.
static void retype_calls(LLVMValueRef function) {
    g_autoptr(GPtrArray) users = ir_users(function);
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    each(LLVMValueRef, call, users) {
        if (!ir_is(call, LLVMCall) || ir_callee(call) != function || LLVMGetCalledFunctionType(call) == type ||
            type_called(call) != type)
            continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
        ir_replace(call, call_like(builder, call, function));
    }
}

static void inline_once(LLVMModuleRef device, GPtrArray *kernels, bool is_raw) {
    g_autoptr(GHashTable) summaries = map_new_owning(g_free);
    g_autoptr(GPtrArray) callees = list_new(), chain = list_new();
    ir_foreach_function(function, device)
        if (!LLVMIsDeclaration(function)) retype_calls(function);
    each(struct kernel *, kernel, kernels)
        for (int part = 0; part < PART_COUNT; part++)
            if (kernel->parts[part])
                check_part(&(struct walk){kernel, summaries, callees, chain}, kernel_part(kernel, device, part),
                           is_raw);
    if (error_count()) return;
    inline_callees(device, callees, summaries);
    each(struct kernel *, kernel, kernels)
        for (int part = 0; part < PART_COUNT; part++)
            if (kernel->parts[part]) simplify(kernel_part(kernel, device, part));
}

void inline_kernels(LLVMModuleRef device, GPtrArray *kernels) {
    g_autoptr(GPtrArray) pending = g_ptr_array_copy(kernels, NULL, NULL);
    for (int depth = 0; pending->len && depth < POINTER_DEPTH_LIMIT; depth++) {
        inline_once(device, pending, depth == 0);
        if (error_count()) return;
        for (unsigned k = pending->len; k--;)
            if (!remaining_call(pending->pdata[k], device)) g_ptr_array_remove_index(pending, k);
    }
    each(struct kernel *, kernel, pending) {
        LLVMValueRef call = remaining_call(kernel, device);
        error_at(ir_place(call),
                 "a kernel cannot call '%s', which uses recursion through a pointer, a computed 'goto' "
                 "or setjmp",
                 ir_callee_name(call));
        note_at(kernel->place, "in the kernel that starts here");
        remedy("write it with loops and 'switch', or put the call under hd_host_only");
    }
}
