#include "kernel/parts.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "kernel/markers.h"
#include "kernel/reductions.h"
#include "kernel/variables.h"

struct part_builder {
    struct kernel *kernel;
    enum kernel_part part;
    LLVMValueRef function;
    LLVMBuilderRef builder;
    GHashTable *declarations;
    GHashTable *bound; // host variables that this part supplies itself
};

static LLVMValueRef address_of(const struct part_builder *part, LLVMValueRef host) {
    return variable_address(kernel_variable(part->kernel, host, part->declarations), part->part, part->function);
}

static LLVMValueRef local_holding(const struct part_builder *part, LLVMValueRef value) {
    LLVMValueRef local = ir_local(part->function, LLVMTypeOf(value), "");
    LLVMBuildStore(part->builder, value, local);
    return local;
}

static LLVMValueRef argument_for(const struct part_builder *part, LLVMValueRef host) {
    if (map_get(part->bound, host)) return map_get(part->bound, host);
    host = ir_mapped(part->kernel->twins, host);
    uint64_t bytes;
    bool is_variable = is_variable_address(host, &bytes);
    LLVMValueRef constant = map_get(part->kernel->constants, host);
    if (constant && LLVMIsAFunction(constant))
        constant = LLVMGetNamedFunction(LLVMGetGlobalParent(part->function), ir_name(constant));
    if (constant) kernel_variable(part->kernel, host, part->declarations)->role = ROLE_CONSTANT;
    if (constant) return is_variable ? local_holding(part, constant) : constant;
    if (kernel_variable(part->kernel, host, part->declarations)->is_pointed_to)
        return local_holding(part, address_of(part, host));
    return is_variable ? address_of(part, host) : ir_load(part->builder, LLVMTypeOf(host), address_of(part, host), 8);
}

static void call_body(const struct part_builder *part, LLVMValueRef host_call) {
    g_autoptr(GPtrArray) arguments = list_new();
    for (unsigned k = 0; k < LLVMGetNumArgOperands(host_call); k++)
        list_add(arguments, argument_for(part, LLVMGetOperand(host_call, k)));
    LLVMValueRef body = LLVMGetNamedFunction(LLVMGetGlobalParent(part->function), ir_callee_name(host_call));
    ir_call(part->builder, body, (LLVMValueRef *)arguments->pdata, arguments->len);
}

static void build_iteration(const struct part_builder *part) {
    const struct statement *level = part->kernel->statement;
    for (unsigned axis = 0; axis < part->kernel->dimensions; axis++, level = level->merged) {
        LLVMValueRef index =
            ir_load(part->builder, ir_int(64), ir_offset(part->builder, LLVMGetParam(part->function, 2), 8L * axis), 8);
        map_put(part->bound, LLVMGetOperand(level->enter, FOR_INDEX), local_holding(part, index));
    }
    call_body(part, part->kernel->statement->call);
}

static void build_evaluation(const struct part_builder *part) {
    LLVMValueRef host = LLVMGetOperand(part->kernel->statement->leave, EVAL_VALUE);
    LLVMValueRef value = ir_local(part->function, LLVMGetAllocatedType(host), "value");
    LLVMSetAlignment(value, LLVMGetAlignment(host));
    map_put(part->bound, host, value);
    part->kernel->result_bytes = ir_alloca_bytes(host);
    call_body(part, part->kernel->statement->call);
    ir_copy(part->builder, LLVMGetParam(part->function, 1), value, part->kernel->result_bytes, 1);
}

// A result that is sized at the launch has room for at least one element.
static LLVMValueRef element_count(const struct part_builder *part, const struct reduction *reduction) {
    if (!reduction->count) return ir_i64((int64_t)(reduction->variable->bytes / reduction->element_bytes));
    return ir_call_intrinsic(part->builder, "llvm.smax", IR_TYPES(ir_int(64)),
                             IR_VALUES(argument_for(part, reduction->count->host), ir_i64(1)));
}

static void build_initialise(const struct part_builder *part) {
    each(struct reduction *, reduction, part->kernel->reductions) {
        LLVMValueRef into = address_of(part, reduction->variable->host);
        const struct statement *combiner = reduction->clause->combiner;
        if (!combiner) build_identity(part->builder, reduction, element_count(part, reduction), into);
        else
            ir_copy(part->builder, into, address_of(part, LLVMGetOperand(combiner->enter, COMBINE_OTHER)),
                    reduction->variable->bytes, 1);
    }
}

static void build_combine(const struct part_builder *part) {
    each(struct reduction *, reduction, part->kernel->reductions) {
        LLVMValueRef from =
            ir_offset(part->builder, LLVMGetParam(part->function, 2), (int64_t)reduction->variable->offset);
        const struct statement *combiner = reduction->clause->combiner;
        if (combiner) {
            map_put(part->bound, LLVMGetOperand(combiner->enter, COMBINE_OTHER), from);
            call_body(part, combiner->call);
        } else {
            build_combination(part->builder, reduction, element_count(part, reduction),
                              address_of(part, reduction->variable->host), from);
        }
    }
}

static void build_part(struct kernel *kernel, enum kernel_part which, LLVMModuleRef device, GHashTable *declarations) {
    static const char *const names[] = {"hd.thread", "hd.combine", "hd.initialise"};
    LLVMTypeRef parameters[] = {ir_pointer(), ir_pointer(), ir_pointer()};
    LLVMValueRef function = LLVMAddFunction(
        device, names[which], LLVMFunctionType(ir_void(), parameters, which == PART_INITIALISE ? 2 : 3, false));
    kernel->parts[which] = g_intern_string(ir_name(function));
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(function, "entry"));
    g_autoptr(GHashTable) bound = map_new();
    struct part_builder part = {kernel, which, function, builder, declarations, bound};
    if (which == PART_INITIALISE) build_initialise(&part);
    else if (which == PART_COMBINE) build_combine(&part);
    else if (kernel->kind == HD_KERNEL_EVAL) build_evaluation(&part);
    else build_iteration(&part);
    LLVMBuildRetVoid(builder);
}

void build_parts(struct kernel *kernel, LLVMModuleRef device, GHashTable *declarations) {
    for (int part = 0; part < (kernel->reductions->len ? PART_COUNT : 1); part++)
        build_part(kernel, part, device, declarations);
}
