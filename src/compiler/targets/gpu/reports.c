#include "targets/gpu/reports.h"

#include <stddef.h>

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "ir/source.h"
#include "kernel/primitives.h"
#include "kernel/verify.h"

static LLVMValueRef on_host(LLVMModuleRef host, LLVMValueRef text, const char *otherwise) {
    const char *known = ir_string_text(text) ? ir_string_text(text) : otherwise;
    return known ? ir_string(host, known) : ir_null();
}

void lower_blocks_may_wait(LLVMValueRef thread) {
    bool may_fail = false;
    ir_foreach_in_function(call, thread)
        may_fail |= calls_primitive_with(call, PRIMITIVE_MAY_NOT_RETURN) && LLVMGetOperand(call, 0) != ir_bool(false);
    ir_foreach_in_function(call, thread)
        if (ir_calls(call, PRIMITIVE_BLOCKS_MAY_WAIT)) ir_replace(call, ir_bool(!may_fail));
}

struct cause {
    LLVMValueRef kind, text, file, line;
};

// Gives the site's number.
static LLVMValueRef add_site(struct gpu_kernel *built, enum kernel_part part, struct cause cause, LLVMModuleRef host) {
    int64_t kind = 0, line = 0;
    ir_is_integer(cause.kind, &kind);
    bool has_line = ir_is_integer(cause.line, &line);
    LLVMValueRef words[IR_WORDS(struct hd_gpu_site)];
    IR_FIELD(words, struct hd_gpu_site, kind) = ir_i64(kind);
    IR_FIELD(words, struct hd_gpu_site, text) =
        cause.text ? on_host(host, cause.text, "(a text chosen at run time)") : ir_null();
    IR_FIELD(words, struct hd_gpu_site, file) = has_line ? on_host(host, cause.file, NULL) : ir_null();
    IR_FIELD(words, struct hd_gpu_site, line) = ir_i64(line);
    IR_FIELD(words, struct hd_gpu_site, is_combining) = ir_i64(part != PART_THREAD);
    for (size_t k = 0; k < G_N_ELEMENTS(words); k++) list_add(built->sites, words[k]);
    return ir_i64((int64_t)(built->sites->len / G_N_ELEMENTS(words)) - 1);
}

void lower_failure_sites(struct gpu_kernel *built, enum kernel_part part, LLVMValueRef function, LLVMModuleRef host) {
    ir_foreach_in_function(call, function) {
        if (!calls_primitive_with(call, PRIMITIVE_MAY_NOT_RETURN)) continue;
        LLVMValueRef given[8] = {0};
        for (unsigned k = 0; k < LLVMGetNumArgOperands(call); k++) given[k] = LLVMGetOperand(call, k);
        g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
        if (ir_calls(call, PRIMITIVE_FAIL_IF)) {
            LLVMValueRef site = add_site(built, part, (struct cause){given[1], given[2], given[3], given[4]}, host);
            ir_call_named(builder, "hd_gpu_fail_if", ir_void(), IR_VALUES(given[0], site));
        } else {
            LLVMValueRef site =
                add_site(built, part, (struct cause){ir_i32(HD_FAILURE_INDEX), NULL, given[1], given[2]}, host);
            ir_call_named(builder, "hd_gpu_refuse_index_if", ir_void(),
                          IR_VALUES(given[0], site, given[3], given[4], given[5], given[6], given[7]));
        }
        ir_replace(call, NULL);
    }
}

// NULL for what no conversion prints, such as a struct.
static LLVMValueRef as_word(LLVMBuilderRef builder, LLVMValueRef value) {
    if (ir_has_kind(value, LLVMPointerTypeKind)) return LLVMBuildPtrToInt(builder, value, ir_int(64), "");
    if (ir_is(value, LLVMFPExt) && ir_has_kind(LLVMGetOperand(value, 0), LLVMFloatTypeKind))
        return ir_call_named(builder, "hd_gpu_printed_float", ir_int(64), IR_VALUES(LLVMGetOperand(value, 0)));
    if (ir_has_kind(value, LLVMDoubleTypeKind)) return LLVMBuildBitCast(builder, value, ir_int(64), "");
    return ir_has_kind(value, LLVMIntegerTypeKind) ? LLVMBuildIntCast2(builder, value, ir_int(64), true, "") : NULL;
}

static bool only_sign_is_used(LLVMValueRef call) {
    ir_foreach_user(user, call) {
        if (!ir_is(user, LLVMICmp) || !LLVMIsNull(LLVMGetOperand(user, 1))) return false;
        if (LLVMGetICmpPredicate(user) != LLVMIntSLT && LLVMGetICmpPredicate(user) != LLVMIntSGE) return false;
    }
    return true;
}

static void refuse(const struct kernel *kernel, LLVMValueRef call, const char *cause, const char *way_out) {
    error_at(place_in_kernel(kernel, ir_location(call)), "%s", cause);
    note_way_to(kernel, ir_location(call));
    remedy("%s, or build without GPU targets: --hd-targets=cpu", way_out);
}

static void lower_print(const struct kernel *kernel, LLVMValueRef call, unsigned format) {
    if (!only_sign_is_used(call))
        refuse(kernel, call,
               "on a GPU the host formats the text later, so a kernel cannot use the count that printf gives",
               "ignore the result");
    unsigned count = LLVMGetNumArgOperands(call) - format - 1;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    LLVMValueRef values = count ? ir_local_bytes(ir_function_of(call), 8UL * count, 8, "printed") : ir_null();
    for (unsigned k = 0; k < count; k++) {
        LLVMValueRef word = as_word(builder, LLVMGetOperand(call, format + 1 + k));
        if (word) ir_store(builder, word, ir_offset(builder, values, 8L * k), 8);
        else refuse(kernel, call, "on a GPU, printf takes only integers, doubles and pointers", "print each member");
    }
    LLVMValueRef call_record = ir_call_named(builder, "hd_gpu_call", ir_pointer(), NULL, 0);
    LLVMValueRef channel =
        ir_load(builder, ir_pointer(), ir_offset(builder, call_record, offsetof(struct hd_gpu_call, channel)), 8);
    LLVMValueRef log = ir_offset(builder, channel, offsetof(struct hd_gpu_channel, log));
    ir_call_named(builder, GPU_PRINT, ir_void(), IR_VALUES(log, LLVMGetOperand(call, format), values, ir_i32(count)));
    ir_replace(call, ir_i32(0));
}

void lower_prints(const struct kernel *kernel, LLVMValueRef function) {
    if (!kernel->prints) return;
    // A result that is only carried to the end of `a ? printf(...) : 0` is not used.
    ir_run_function_passes(function, "adce", NULL);
    ir_foreach_in_function(call, function) {
        bool is_fortified = ir_calls(call, "__printf_chk");
        if (is_fortified || ir_calls(call, "printf")) lower_print(kernel, call, is_fortified);
    }
}

void refuse_wide_atomics(const struct kernel *kernel, LLVMValueRef function) {
    ir_foreach_in_function(atomic, function)
        if (LLVMIsAtomic(atomic) && ir_accessed_pointer(atomic) && ir_accessed_bytes(atomic) > sizeof(uint64_t))
            refuse(kernel, atomic, "a GPU has no atomics on more than 8 bytes", "use narrower ones");
}
