#include "kernel/writes.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "ir/source.h"
#include "kernel/callees.h"
#include "kernel/failures.h"
#include "kernel/library.h"
#include "kernel/variables.h"
#include "kernel/verify.h"
#include "kernel/write_remedies.h"

GPtrArray *derived_pointers(LLVMValueRef address, GHashTable *set) {
    GPtrArray *pointers = list_new();
    list_add(pointers, address);
    set_add(set, address);
    each(LLVMValueRef, pointer, pointers)
        ir_foreach_user(user, pointer)
            if ((ir_is(user, LLVMGetElementPtr) || ir_is(user, LLVMPHI) || ir_is(user, LLVMSelect)) &&
                set_add(set, user))
                list_add(pointers, user);
    return pointers;
}

// Adds the pointers that are read from a local table, if it holds nothing but the addresses of outside variables.
static void follow_table(LLVMValueRef table, GPtrArray *pointers, GHashTable *derived) {
    g_autoptr(GHashTable) seen = map_new();
    g_autoptr(GPtrArray) cells = derived_pointers(table, seen);
    g_autoptr(GPtrArray) loads = list_new();
    each(LLVMValueRef, cell, cells)
        ir_foreach_user(user, cell) {
            LLVMValueRef stored = ir_is(user, LLVMStore) ? LLVMGetOperand(user, 0) : NULL;
            if (stored && ir_has_kind(stored, LLVMPointerTypeKind) &&
                !ir_calls(ir_base_pointer(stored), VARIABLE_STAND_IN))
                return;
            if (ir_is(user, LLVMLoad) && ir_has_kind(user, LLVMPointerTypeKind)) list_add(loads, user);
        }
    each(LLVMValueRef, load, loads) {
        g_autoptr(GPtrArray) more = set_has(derived, load) ? list_new() : derived_pointers(load, derived);
        g_ptr_array_extend(pointers, more, NULL, NULL);
    }
}

// The instructions, in order.
static GPtrArray *writes_to(LLVMValueRef address) {
    g_autoptr(GHashTable) derived = map_new();
    g_autoptr(GHashTable) writes = map_new();
    g_autoptr(GPtrArray) pointers = derived_pointers(address, derived);
    each(LLVMValueRef, pointer, pointers)
        ir_foreach_user(user, pointer)
            ir_foreach_operand(k, user) {
                if (LLVMGetOperand(user, k) != pointer) continue;
                if (writes_through_operand(user, k)) set_add(writes, user);
                else if (ir_is(user, LLVMStore) && LLVMIsAAllocaInst(ir_base_pointer(LLVMGetOperand(user, 1))))
                    follow_table(ir_base_pointer(LLVMGetOperand(user, 1)), pointers, derived);
            }
    GPtrArray *ordered = list_new();
    if (g_hash_table_size(writes))
        ir_foreach_in_function(instruction, ir_function_of(address))
            if (set_has(writes, instruction)) list_add(ordered, instruction);
    return ordered;
}

// Clang makes a complex number a struct that has no name.
static bool is_local_scalar(const struct variable *variable) {
    if (!LLVMIsAAllocaInst(variable->host) || !variable->bytes) return false;
    LLVMTypeRef type = LLVMGetAllocatedType(variable->host);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind != LLVMArrayTypeKind && (kind != LLVMStructTypeKind || LLVMIsLiteralStruct(type));
}

// Gives the function a variable of its own that starts as a copy. If nothing reads that copy, the address falls unused.
static bool try_to_privatise(const struct variable *variable, LLVMValueRef address) {
    LLVMValueRef function = ir_function_of(address);
    LLVMValueRef own = ir_local(function, LLVMGetAllocatedType(variable->host), variable->name);
    LLVMSetAlignment(own, variable->alignment);
    LLVMReplaceAllUsesWith(address, own);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(LLVMGetNextInstruction(address));
    ir_copy(builder, own, address, variable->bytes, variable->alignment);
    ir_run_function_passes(function, "sroa<preserve-cfg>", NULL);
    g_autoptr(GHashTable) derived = map_new();
    g_autoptr(GPtrArray) pointers = derived_pointers(address, derived);
    each(LLVMValueRef, pointer, pointers)
        ir_foreach_user(user, pointer)
            if (!set_has(derived, user) && (!ir_is(user, LLVMLoad) || LLVMGetFirstUse(user))) return false;
    each(LLVMValueRef, pointer, pointers) {
        g_autoptr(GPtrArray) users = ir_users(pointer);
        each(LLVMValueRef, user, users)
            if (!set_has(derived, user)) LLVMInstructionEraseFromParent(user);
    }
    return true;
}

void explain_write(const struct variable *variable) {
    note_at(variable->place, "declared here");
    remedy("%s", variable->remedy);
}

bool blame_writes(const struct kernel *kernel, const struct variable *variable) {
    each(LLVMMetadataRef, write, variable->writes)
        blame_callee(kernel, write, "it assigns '%s', which is declared outside the kernel", variable->name);
    return kernel->callees->must_retry;
}

static bool is_handed_on(LLVMValueRef address) {
    g_autoptr(GHashTable) derived = map_new();
    g_autoptr(GPtrArray) pointers = derived_pointers(address, derived);
    each(LLVMValueRef, pointer, pointers)
        ir_foreach_user(user, pointer)
            if (!set_has(derived, user) && ir_accessed_pointer(user) != pointer) return true;
    return false;
}

// Of the functions that a pointer may lead to, some take the variable as an input and others as an output. Which are
// called shows only at run time, so that is where a thread that both reads the host's value and assigns is refused.
static void refuse_updates_at_run_time(const struct variable *variable, LLVMValueRef address, GPtrArray *writes) {
    LLVMValueRef function = ir_function_of(address), is_assigned = ir_local(function, ir_int(1), "assigned"),
                 was_read = ir_local(function, ir_int(1), "read");
    g_auto(LLVMBuilderRef) start = ir_builder_before(address);
    LLVMBuildStore(start, ir_bool(false), is_assigned);
    LLVMBuildStore(start, ir_bool(false), was_read);
    g_autoptr(GHashTable) derived = map_new();
    g_autoptr(GPtrArray) pointers = derived_pointers(address, derived);
    each(LLVMValueRef, pointer, pointers)
        ir_foreach_user(user, pointer) {
            bool only_writes =
                ir_is(user, LLVMStore) || (LLVMIsAMemIntrinsic(user) && LLVMGetOperand(user, 1) != pointer);
            if (set_has(derived, user) || only_writes || ir_is(user, LLVMICmp)) continue;
            g_auto(LLVMBuilderRef) builder = ir_builder_before(user);
            LLVMValueRef is_hosts = LLVMBuildNot(builder, ir_load_local(builder, is_assigned), "");
            LLVMBuildStore(builder, LLVMBuildOr(builder, ir_load_local(builder, was_read), is_hosts, ""), was_read);
        }
    g_autofree char *text = g_strdup_printf("this kernel assigns '%s', which is declared outside it, after reading its "
                                            "earlier value; use hd_reduce, or declare it inside the kernel",
                                            variable->name);
    each(LLVMValueRef, write, writes) {
        g_auto(LLVMBuilderRef) builder = ir_builder_before(write);
        build_failure(builder, ir_load_local(builder, was_read), text, ir_place(write));
        LLVMBuildStore(builder, ir_bool(true), is_assigned);
    }
}

static void check_variable(const struct kernel *kernel, struct variable *variable, enum kernel_part part) {
    g_autoptr(GPtrArray) writes = writes_to(variable->address[part]);
    // A function of another file may turn out to assign it first.
    if (!writes->len || (kernel->is_deferred && is_local_scalar(variable) && is_handed_on(variable->address[part])))
        return;
    variable->writes = list_new();
    variable->remedy = remedy_for_writes(kernel, variable, variable->address[part]);
    bool depends_on_callee = false;
    each(LLVMValueRef, write, writes) {
        list_add(variable->writes, ir_location(write));
        depends_on_callee |= is_in_callee(kernel, ir_location(write));
    }
    if (part == PART_THREAD && is_local_scalar(variable)) {
        if (depends_on_callee) refuse_updates_at_run_time(variable, variable->address[part], writes);
        if (try_to_privatise(variable, variable->address[part])) variable->role = ROLE_PRIVATE;
        if (variable->role == ROLE_PRIVATE || depends_on_callee) return;
    }
    if (blame_writes(kernel, variable)) return;
    LLVMMetadataRef first = variable->writes->pdata[0];
    error_at(place_in_kernel(kernel, first), "this kernel assigns '%s', which is declared outside it%s", variable->name,
             is_local_scalar(variable) ? ", and may read its earlier value" : "");
    note_way_to(kernel, first);
    explain_write(variable);
}

void check_writes(struct kernel *kernel) {
    each(struct variable *, variable, kernel->variables)
        for (int part = 0; part < PART_COUNT; part++)
            if (variable->role == ROLE_CAPTURED && variable->address[part]) check_variable(kernel, variable, part);
}
