#include "kernel/privacy.h"

#include "ir/source.h"
#include "kernel/verify.h"
#include "kernel/writes.h"

enum access { ACCESS_NONE, ACCESS_READ, ACCESS_ASSIGN };

struct liveness {
    const struct variable *variable;
    GHashTable *pointers;     // into the variable
    GHashTable *kernel_calls; // the kernel of each call of an outlined body
};

static bool kernel_reads(const struct kernel *kernel, LLVMValueRef host) {
    // The link asks again, when it knows.
    if (kernel->is_deferred) return false;
    each(struct variable *, variable, kernel->variables)
        if (variable->host == host) return !variable->writes && variable->role != ROLE_UNUSED;
    return false;
}

// A complex number is assigned part by part, the imaginary part last.
static bool completes_assignment(const struct variable *variable, LLVMValueRef store) {
    LLVMValueRef pointer = LLVMGetOperand(store, 1);
    if (pointer == variable->host)
        return ir_size_of(ir_module_of(store), LLVMTypeOf(LLVMGetOperand(store, 0))) == variable->bytes;
    LLVMValueRef before = LLVMGetPreviousInstruction(store);
    return ir_is(before, LLVMStore) && LLVMGetOperand(before, 1) != pointer &&
           ir_base_pointer(LLVMGetOperand(before, 1)) == variable->host &&
           ir_size_of(ir_module_of(store), LLVMTypeOf(LLVMGetOperand(store, 0))) * 2 == variable->bytes;
}

static enum access access_of(const struct liveness *liveness, LLVMValueRef instruction) {
    const struct kernel *kernel = map_get(liveness->kernel_calls, instruction);
    if (kernel) return kernel_reads(kernel, liveness->variable->host) ? ACCESS_READ : ACCESS_NONE;
    if (set_has(liveness->pointers, instruction)) return ACCESS_NONE;
    if (ir_is(instruction, LLVMStore) && set_has(liveness->pointers, LLVMGetOperand(instruction, 1)))
        return completes_assignment(liveness->variable, instruction) ? ACCESS_ASSIGN : ACCESS_NONE;
    ir_foreach_operand(k, instruction)
        if (set_has(liveness->pointers, LLVMGetOperand(instruction, k))) return ACCESS_READ;
    return ACCESS_NONE;
}

static LLVMValueRef read_after(const struct liveness *liveness, LLVMValueRef call) {
    g_autoptr(GHashTable) seen = map_new();
    g_autoptr(GPtrArray) starts = list_new();
    list_add(starts, LLVMGetNextInstruction(call));
    each(LLVMValueRef, start, starts)
        for (LLVMValueRef instruction = start; instruction; instruction = LLVMGetNextInstruction(instruction)) {
            enum access access = access_of(liveness, instruction);
            if (access == ACCESS_READ) return instruction;
            if (access == ACCESS_ASSIGN) break;
            if (!LLVMIsATerminatorInst(instruction)) continue;
            ir_foreach_successor(k, instruction)
                if (set_add(seen, LLVMGetSuccessor(instruction, k)))
                    list_add(starts, LLVMGetFirstInstruction(LLVMGetSuccessor(instruction, k)));
        }
    return NULL;
}

static void add_parameters_given(LLVMValueRef call, LLVMValueRef argument, GPtrArray *parameters) {
    LLVMValueRef callee = ir_callee(call);
    for (unsigned k = 0; callee && k < MIN(LLVMCountParams(callee), LLVMGetNumArgOperands(call)); k++)
        if (LLVMGetOperand(call, k) == argument) list_add(parameters, LLVMGetParam(callee, k));
}

// Whether a function of this file may keep a pointer that it is given. Raw IR passes it through local variables.
static bool is_kept(LLVMValueRef parameter, GHashTable *seen) {
    g_autoptr(GPtrArray) pending = list_new();
    list_add(pending, parameter);
    each(LLVMValueRef, pointer, pending) {
        if (!set_add(seen, pointer)) continue;
        ir_foreach_user(user, pointer) {
            if (ir_is(user, LLVMStore) && LLVMGetOperand(user, 0) == pointer) {
                if (!LLVMIsAAllocaInst(LLVMGetOperand(user, 1))) return true;
                ir_foreach_user(load, LLVMGetOperand(user, 1))
                    if (ir_is(load, LLVMLoad)) list_add(pending, load);
            } else if (ir_is(user, LLVMRet)) {
                return true;
            } else if (ir_is(user, LLVMGetElementPtr) || ir_is(user, LLVMPHI) || ir_is(user, LLVMSelect)) {
                list_add(pending, user);
            } else {
                add_parameters_given(user, pointer, pending);
            }
        }
    }
    return false;
}

// Once the address is stored, any later code may read the variable.
static LLVMValueRef escape_of(GPtrArray *pointers) {
    g_autoptr(GHashTable) seen = map_new();
    each(LLVMValueRef, pointer, pointers)
        ir_foreach_user(user, pointer) {
            if (ir_is(user, LLVMPtrToInt) || (ir_is(user, LLVMStore) && LLVMGetOperand(user, 0) == pointer))
                return user;
            g_autoptr(GPtrArray) parameters = list_new();
            add_parameters_given(user, pointer, parameters);
            each(LLVMValueRef, parameter, parameters)
                if (is_kept(parameter, seen)) return user;
        }
    return NULL;
}

static void check_private(const struct kernel *kernel, const struct variable *variable, GHashTable *kernel_calls) {
    g_autoptr(GHashTable) derived = map_new();
    g_autoptr(GPtrArray) pointers = derived_pointers(variable->host, derived);
    struct liveness liveness = {variable, derived, kernel_calls};
    LLVMValueRef read = read_after(&liveness, kernel->statement->call);
    LLVMValueRef escape = read ? NULL : escape_of(pointers);
    if ((!read && !escape) || blame_writes(kernel, variable)) return;
    error_at(place_in_kernel(kernel, variable->writes->pdata[0]),
             "this kernel assigns '%s', which is declared outside it and %s", variable->name,
             read ? "is read afterwards" : "may be read through a pointer");
    note_way_to(kernel, variable->writes->pdata[0]);
    note_at(ir_place(read ? read : escape), read ? "read here" : "its address is taken here");
    explain_write(variable);
}

void check_private_variables(GPtrArray *kernels) {
    g_autoptr(GHashTable) kernel_calls = map_new();
    each(struct kernel *, kernel, kernels) map_put(kernel_calls, kernel->statement->call, kernel);
    each(struct kernel *, kernel, kernels)
        each(struct variable *, variable, kernel->variables)
            if (variable->writes) check_private(kernel, variable, kernel_calls);
}
