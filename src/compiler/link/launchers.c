#include "link/launchers.h"

#include <llvm-c/DebugInfo.h>

#include "ir/build.h"
#include "ir/native.h"
#include "ir/passes.h"
#include "kernel/deferral.h"

static const struct offered_local *find_local(GPtrArray *locals, LLVMValueRef host) {
    each(struct offered_local *, local, locals)
        if (local->host == host) return local;
    return NULL;
}

static void copy_variable(LLVMBuilderRef builder, const struct variable *variable, GPtrArray *locals,
                          LLVMValueRef field) {
    if (LLVMIsAConstant(variable->host)) {
        if (variable->is_value) ir_store(builder, variable->host, field, variable->alignment);
        else ir_copy(builder, field, variable->host, variable->bytes, 1);
        return;
    }
    const struct offered_local *local = find_local(locals, variable->host);
    if (!local) internal_error("the host does not offer '%s' to its kernel", variable->name);
    LLVMValueRef source = ir_offset(builder, LLVMGetParam(ir_current_function(builder), 1), (int64_t)local->offset);
    ir_copy(builder, field, local->is_by_address ? ir_load(builder, ir_pointer(), source, 8) : source, variable->bytes,
            1);
}

static void launch(LLVMBuilderRef builder, LLVMValueRef descriptor, LLVMValueRef arguments) {
    LLVMValueRef function = ir_current_function(builder);
    ir_call_named(builder, "hd_impl_launch", ir_void(),
                  IR_VALUES(descriptor, LLVMGetParam(function, 0), arguments, LLVMGetParam(function, 2)));
    LLVMBuildRetVoid(builder);
}

void define_launcher(LLVMModuleRef host, const char *name, const struct kernel *kernel, LLVMValueRef descriptor) {
    LLVMValueRef function = ir_declare(host, name, ir_void(), IR_TYPES(ir_pointer(), ir_pointer(), ir_pointer()));
    LLVMSetVisibility(function, LLVMHiddenVisibility);
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute("uwtable", 2));
    ir_add_string_attribute(function, "probe-stack", "inline-asm");
    LLVMValueRef record = LLVMGetParam(function, 1);
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(function, ""));
    LLVMBasicBlockRef empty = ir_new_block(function, "empty"), full = ir_new_block(function, "full");
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, record, ""), empty, full);
    LLVMPositionBuilderAtEnd(builder, empty);
    launch(builder, descriptor, ir_null());

    LLVMPositionBuilderAtEnd(builder, full);
    uint64_t record_bytes;
    g_autoptr(GPtrArray) locals = offered_locals(kernel, &record_bytes);
    LLVMValueRef arguments =
        ir_local_bytes(function, MAX(kernel->argument_bytes, 1), kernel->argument_alignment, "arguments");
    if (kernel->sized_at_launch) ir_copy(builder, arguments, record, sizeof(uint64_t), 8);
    each(struct variable *, variable, kernel->variables)
        if (variable->role == ROLE_CAPTURED && variable != kernel->tables)
            copy_variable(builder, variable, locals, ir_offset(builder, arguments, (int64_t)variable->offset));
    launch(builder, descriptor, arguments);
}

// A target machine of LLVM's C API would put the list in .ctors, which lld does not run.
static void move_list(LLVMModuleRef host, const char *name, const char *section) {
    LLVMValueRef list = LLVMGetNamedGlobal(host, name);
    g_autoptr(GPtrArray) functions = list_new();
    ir_foreach_operand(k, LLVMGetInitializer(list))
        list_add(functions, LLVMGetOperand(LLVMGetOperand(LLVMGetInitializer(list), k), 1));
    LLVMDeleteGlobal(list);
    LLVMValueRef array = ir_record(host, "hd.list", (LLVMValueRef *)functions->pdata, functions->len);
    LLVMSetGlobalConstant(array, false);
    LLVMSetSection(array, section);
}

bool emit_launchers(LLVMModuleRef host, const char *path) {
    LLVMStripModuleDebugInfo(host);
    ir_run_passes(host, "globaldce", NULL);
    move_list(host, "llvm.global_ctors", ".init_array.1");
    move_list(host, "llvm.global_dtors", ".fini_array.1");
    ir_verify(host, "building launchers");
    return ir_emit(host, path, LLVMObjectFile);
}
