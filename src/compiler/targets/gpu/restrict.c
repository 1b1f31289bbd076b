// Two restrict pointers never reach one object that the kernel changes. Nothing is promised about a plain captured
// pointer, which the host may have derived from one of them.
#include "targets/gpu/restrict.h"

#include "kernel/library.h"
#include "kernel/primitives.h"
#include "targets/gpu/origins.h"

struct promises {
    LLVMValueRef thread;
    GPtrArray *variables; // that are restrict
    GHashTable *accesses; // the one of them that each load or store goes through
    GHashTable *written;
    bool writes_elsewhere; // to global memory
};

static const struct variable *restrict_variable(const struct promises *promises, LLVMValueRef origin) {
    uint64_t offset;
    if (is_loaded_from(origin, LLVMGetParam(promises->thread, 0), &offset))
        each(struct variable *, variable, promises->variables)
            if (variable->offset == offset) return variable;
    return NULL;
}

static void note_write(struct promises *promises, LLVMValueRef pointer) {
    g_autoptr(GPtrArray) origins = pointer_origins(pointer);
    each(LLVMValueRef, origin, origins) {
        const struct variable *variable = restrict_variable(promises, origin);
        if (variable) set_add(promises->written, variable);
        else if (!LLVMIsAAllocaInst(origin) && !LLVMIsAArgument(origin) && !ir_calls(origin, PRIMITIVE_SHARED_MEMORY))
            promises->writes_elsewhere = true;
    }
}

static bool is_plain_access(LLVMValueRef instruction) {
    return (ir_is(instruction, LLVMLoad) || ir_is(instruction, LLVMStore)) && !LLVMGetVolatile(instruction) &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
}

static void survey(struct promises *promises) {
    ir_foreach_in_function(instruction, promises->thread) {
        ir_foreach_operand(k, instruction)
            if (writes_through_operand(instruction, k)) note_write(promises, LLVMGetOperand(instruction, k));
        if (!is_plain_access(instruction)) continue;
        g_autoptr(GPtrArray) origins = pointer_origins(ir_accessed_pointer(instruction));
        if (origins->len == 1)
            map_put(promises->accesses, instruction, (void *)restrict_variable(promises, origins->pdata[0]));
    }
}

static LLVMMetadataRef node_of(LLVMMetadataRef *members, size_t count) {
    return LLVMMDNodeInContext2(ir_context(), members, count);
}

static LLVMMetadataRef scope_of(const struct variable *variable) {
    g_autofree char *name = g_strdup_printf("restrict.%" G_GUINT64_FORMAT, variable->offset);
    LLVMMetadataRef domain = LLVMMDStringInContext2(ir_context(), "restrict", strlen("restrict"));
    return node_of((LLVMMetadataRef[]){LLVMMDStringInContext2(ir_context(), name, strlen(name)), node_of(&domain, 1)},
                   2);
}

static void attach(LLVMValueRef instruction, const char *kind, LLVMMetadataRef *members, size_t count) {
    LLVMSetMetadata(instruction, ir_metadata_kind(kind), LLVMMetadataAsValue(ir_context(), node_of(members, count)));
}

void honour_restrict(LLVMValueRef thread, const struct kernel *kernel) {
    g_autoptr(GPtrArray) variables = list_new();
    each(struct variable *, variable, kernel->variables)
        if (variable->role == ROLE_CAPTURED && variable->is_restrict) list_add(variables, variable);
    if (!variables->len) return;
    g_autoptr(GHashTable) accesses = map_new();
    g_autoptr(GHashTable) written = map_new();
    struct promises promises = {thread, variables, accesses, written, false};
    survey(&promises);
    ir_foreach_in_function(instruction, thread) {
        const struct variable *own = map_get(accesses, instruction);
        if (!own) continue;
        g_autoptr(GPtrArray) others = list_new();
        each(struct variable *, variable, variables)
            if (variable != own) list_add(others, scope_of(variable));
        attach(instruction, "alias.scope", (LLVMMetadataRef[]){scope_of(own)}, 1);
        attach(instruction, "noalias", (LLVMMetadataRef *)others->pdata, others->len);
        if (!promises.writes_elsewhere && !set_has(written, own)) attach(instruction, "invariant.load", NULL, 0);
    }
}
