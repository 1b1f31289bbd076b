#include "kernel/host.h"

#include <stddef.h>

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/source.h"
#include "kernel/deferral.h"
#include "kernel/markers.h"
#include "kernel/primitives.h"
#include "kernel/verify.h"

void remove_unused_functions(LLVMModuleRef host) {
    for (bool removed = true; removed;) {
        removed = false;
        ir_foreach_function(function, host) {
            LLVMLinkage linkage = LLVMGetLinkage(function);
            if (LLVMGetFirstUse(function) ||
                (linkage != LLVMInternalLinkage && linkage != LLVMAvailableExternallyLinkage))
                continue;
            LLVMDeleteFunction(function);
            removed = true;
        }
    }
}

static void call_launch(LLVMBuilderRef builder, LLVMValueRef descriptor, LLVMValueRef geometry, LLVMValueRef arguments,
                        LLVMValueRef result) {
    if (LLVMIsAFunction(descriptor)) ir_call(builder, descriptor, IR_VALUES(geometry, arguments, result));
    else ir_call_named(builder, "hd_impl_launch", ir_void(), IR_VALUES(descriptor, geometry, arguments, result));
}

// The lifetime lets the records of a function's kernels share their place on the stack.
static LLVMValueRef begin_record(LLVMBuilderRef builder, uint64_t bytes, unsigned alignment, const char *name) {
    LLVMValueRef record = ir_local_bytes(ir_current_function(builder), MAX(bytes, 1), alignment, name);
    ir_call_intrinsic(builder, "llvm.lifetime.start", IR_TYPES(ir_pointer()), IR_VALUES(record));
    return record;
}

static void end_record(LLVMBuilderRef builder, LLVMValueRef record) {
    ir_call_intrinsic(builder, "llvm.lifetime.end", IR_TYPES(ir_pointer()), IR_VALUES(record));
}

static void copy_variables(LLVMBuilderRef builder, const struct kernel *kernel, enum role role, LLVMValueRef record,
                           bool outwards) {
    each(struct variable *, variable, kernel->variables) {
        if (variable->role != role || variable == kernel->tables) continue;
        LLVMValueRef field = ir_offset(builder, record, (int64_t)variable->offset);
        if (variable->is_value) ir_store(builder, variable->host, field, variable->alignment);
        else if (outwards) ir_copy(builder, variable->host, field, variable->bytes, 1);
        else ir_copy(builder, field, variable->host, variable->bytes, 1);
    }
}

// The ranges of the loops down to `last`; those inside it are empty.
static LLVMValueRef gather_ranges(LLVMBuilderRef builder, const struct kernel *kernel, const struct statement *last) {
    LLVMValueRef ranges = begin_record(builder, kernel->dimensions * sizeof(struct hd_range), 8, "hd.ranges");
    LLVMValueRef at = ranges;
    bool is_evaluated = true;
    for (const struct statement *level = kernel->statement; level; level = level->merged) {
        if (is_evaluated) ir_copy(builder, at, LLVMGetOperand(level->enter, FOR_RANGE), sizeof(struct hd_range), 8);
        else ir_store(builder, LLVMConstArray2(ir_int(64), IR_VALUES(ir_i64(0), ir_i64(0), ir_i64(1))), at, 8);
        is_evaluated = is_evaluated && level != last;
        at = ir_offset(builder, at, sizeof(struct hd_range));
    }
    return ranges;
}

static LLVMValueRef list_destinations(LLVMBuilderRef builder, const struct kernel *kernel) {
    enum { BYTES = sizeof(struct hd_destination) };
    LLVMValueRef list = begin_record(builder, (kernel->reductions->len + UINT64_C(1)) * BYTES, 8, "hd.destinations"),
                 at = list;
    each(struct reduction *, reduction, kernel->reductions) {
        const struct variable *variable = reduction->variable;
        bool is_pointed_to = variable->is_pointed_to;
        LLVMValueRef words[IR_WORDS(struct hd_destination)];
#define FIELD(name) IR_FIELD(words, struct hd_destination, name)
        FIELD(address) = is_pointed_to ? ir_load(builder, ir_pointer(), variable->host, 8) : variable->host;
        FIELD(offset) = ir_i64((int64_t)variable->offset);
        FIELD(count) =
            is_pointed_to ? LLVMGetOperand(reduction->clause->marker, CLAUSE_COUNT) : ir_i64((int64_t)variable->bytes);
        FIELD(element_bytes) = ir_i64(is_pointed_to ? reduction->element_bytes : 1);
#undef FIELD
        for (size_t k = 0; k < G_N_ELEMENTS(words); k++, at = ir_offset(builder, at, 8))
            ir_store(builder, words[k], at, 8);
    }
    ir_store(builder, ir_i64(0), ir_offset(builder, at, offsetof(struct hd_destination, element_bytes)), 8);
    return list;
}

// Meaningless for a count that the runtime will refuse.
static LLVMValueRef size_result(LLVMBuilderRef builder, const struct kernel *kernel) {
    const struct reduction *last = kernel->sized_at_launch;
    LLVMValueRef count =
        ir_call_intrinsic(builder, "llvm.smax", IR_TYPES(ir_int(64)), IR_VALUES(last->count->host, ir_i64(1)));
    LLVMValueRef bytes = LLVMBuildMul(builder, count, ir_i64(last->element_bytes), "");
    bytes = LLVMBuildAdd(builder, bytes, ir_i64((int64_t)kernel->result_bytes + kernel->result_alignment - 1), "");
    return LLVMBuildAnd(builder, bytes, ir_i64(-(int64_t)kernel->result_alignment), "");
}

static LLVMValueRef gather_arguments(LLVMBuilderRef builder, const struct kernel *kernel) {
    LLVMValueRef arguments = begin_record(builder, kernel->argument_bytes, kernel->argument_alignment, "hd.arguments");
    copy_variables(builder, kernel, ROLE_CAPTURED, arguments, false);
    return arguments;
}

static LLVMValueRef gather_locals(LLVMBuilderRef builder, const struct kernel *kernel) {
    uint64_t bytes;
    g_autoptr(GPtrArray) locals = offered_locals(kernel, &bytes);
    LLVMValueRef record = begin_record(builder, bytes, 8, "hd.locals");
    each(struct offered_local *, local, locals) {
        LLVMValueRef field = ir_offset(builder, record, (int64_t)local->offset);
        if (local->is_variable && !local->is_by_address) ir_copy(builder, field, local->host, local->bytes, 1);
        else ir_store(builder, local->host, field, 8);
    }
    return record;
}

static void launch(LLVMBuilderRef builder, const struct kernel *kernel, LLVMValueRef descriptor) {
    const struct statement *statement = kernel->statement;
    LLVMValueRef arguments = kernel->is_deferred ? gather_locals(builder, kernel) : gather_arguments(builder, kernel);
    if (kernel->sized_at_launch) ir_store(builder, size_result(builder, kernel), arguments, 8);
    if (kernel->kind == HD_KERNEL_EVAL) {
        LLVMValueRef value = LLVMGetOperand(statement->leave, EVAL_VALUE);
        LLVMBuildMemSet(builder, value, ir_constant(ir_int(8), 0), ir_i64((int64_t)kernel->result_bytes), 1);
        call_launch(builder, descriptor, ir_null(), arguments, value);
    } else {
        LLVMValueRef result = kernel->delivers
                                  ? list_destinations(builder, kernel)
                                  : begin_record(builder, kernel->result_bytes, kernel->result_alignment, "hd.result");
        LLVMValueRef geometry = kernel->kind == HD_KERNEL_FOR ? gather_ranges(builder, kernel, NULL)
                                                              : LLVMGetOperand(statement->enter, LAUNCH_GRID);
        if (!kernel->delivers) copy_variables(builder, kernel, ROLE_REDUCED, result, false);
        call_launch(builder, descriptor, geometry, arguments, result);
        if (!kernel->delivers) copy_variables(builder, kernel, ROLE_REDUCED, result, true);
        if (kernel->kind == HD_KERNEL_FOR) end_record(builder, geometry);
        end_record(builder, result);
    }
    end_record(builder, arguments);
}

// As in C, the bounds inside an empty loop are not evaluated. The runtime still checks the step, and waits if it must.
static void skip_if_empty(const struct kernel *kernel, const struct statement *level, LLVMValueRef descriptor) {
    LLVMValueRef branch = ir_terminator_beside(level->enter), range = LLVMGetOperand(level->enter, FOR_RANGE);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(branch);
    LLVMValueRef lower = ir_load(builder, ir_int(64), range, 8);
    LLVMValueRef upper = ir_load(builder, ir_int(64), ir_offset(builder, range, offsetof(struct hd_range, upper)), 8);
    LLVMSetCondition(branch, LLVMBuildICmp(builder, LLVMIntSLT, lower, upper, ""));
    LLVMPositionBuilderAtEnd(builder, LLVMInsertBasicBlockInContext(ir_context(), statement_entry(level), "hd.empty"));
    LLVMValueRef ranges = gather_ranges(builder, kernel, level);
    call_launch(builder, descriptor, ranges, ir_null(), ir_null());
    end_record(builder, ranges);
    LLVMBuildBr(builder, statement_exit(level));
    LLVMSetSuccessor(branch, 1, LLVMGetInsertBlock(builder));
}

void launch_instead(const struct kernel *kernel, LLVMValueRef descriptor) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(kernel->statement->call);
    launch(builder, kernel, descriptor);
    LLVMInstructionEraseFromParent(kernel->statement->call);
    if (kernel->kind == HD_KERNEL_EVAL) return;
    // The macros' loops run once.
    for (const struct statement *level = kernel->statement; level; level = level->merged) {
        ir_jump_instead(ir_terminator_beside(level->leave), statement_exit(level));
        if (level->merged) skip_if_empty(kernel, level, descriptor);
        else LLVMSetCondition(ir_terminator_beside(level->enter), ir_bool(true));
    }
}

static void report_uses(LLVMValueRef value, LLVMValueRef what, GHashTable *reported) {
    g_autoptr(GPtrArray) users = ir_users(value);
    each(LLVMValueRef, user, users) {
        if (LLVMIsAConstantExpr(user)) report_uses(user, what, reported);
        if (!LLVMIsAInstruction(user) || !set_add(reported, LLVMGetInstructionParent(user))) continue;
        struct place place = ir_place(user);
        g_auto(LLVMBuilderRef) builder = ir_builder_before(ir_is(user, LLVMPHI) ? ir_terminator_beside(user) : user);
        LLVMValueRef file = ir_string(ir_module_of(user), place.file ? place.file : "");
        ir_call_named(builder, MARKER_LAUNCH_ONLY, ir_void(), IR_VALUES(what, file, ir_i32(place.line)));
    }
}

static bool launches(LLVMValueRef function) {
    ir_foreach_in_function(call, function)
        if (ir_calls(call, "hd_impl_launch") || g_str_has_prefix(ir_callee_name(call), LAUNCHER_PREFIX)) return true;
    return false;
}

void finish_host_module(LLVMModuleRef host) {
    static const char *const markers[] = {MARKER_OPEN,       MARKER_ENTER_FOR, MARKER_ENTER_LAUNCH,
                                          MARKER_ENTER_EVAL, MARKER_LEAVE,     MARKER_ENTER_COMBINE,
                                          MARKER_LEAVE_EVAL, MARKER_CLAUSE,    MARKER_CLAUSE_INTO};
    for (size_t k = 0; k < G_N_ELEMENTS(markers); k++) ir_replace_calls(host, markers[k], NULL);
    for (const struct primitive *primitive = primitives; primitive->name; primitive++)
        ir_replace_calls(host, primitive->name, NULL);
    ir_foreach_function(function, host)
        if (launches(function)) ir_prune(function);
    ir_foreach_function(function, host)
        if (g_str_has_prefix(ir_name(function), "hd.") && LLVMIsDeclaration(function)) {
            ir_replace_calls(host, ir_name(function), NULL);
            LLVMDeleteFunction(function);
        }
    ir_foreach_global(global, host) {
        if (!is_shared_variable(global)) continue;
        g_autoptr(GHashTable) reported = map_new();
        if (LLVMGetFirstUse(global))
            report_uses(global, ir_string(host, "a function that uses an hd_shared variable"), reported);
        LLVMSetSection(global, "");
        LLVMSetInitializer(global, LLVMConstNull(LLVMGlobalGetValueType(global)));
    }
}
