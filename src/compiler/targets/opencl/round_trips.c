#include "targets/opencl/round_trips.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "targets/opencl/hidden_zero.h"

void hide_round_trips(LLVMValueRef function) {
    g_autoptr(GPtrArray) integers = list_new();
    bool converts_back = false;
    ir_foreach_in_function(cast, function) {
        if (ir_is(cast, LLVMFPToSI) || ir_is(cast, LLVMFPToUI)) list_add(integers, cast);
        converts_back |= ir_is(cast, LLVMSIToFP) || ir_is(cast, LLVMUIToFP);
    }
    if (!converts_back || !integers->len) return;
    LLVMValueRef zero = build_hidden_zero(function);
    each(LLVMValueRef, cast, integers) {
        g_auto(LLVMBuilderRef) builder = ir_builder_before(cast);
        LLVMValueRef term = LLVMBuildIntCast2(builder, zero, LLVMTypeOf(cast), false, "");
        ir_replace(cast, LLVMBuildAdd(builder, ir_insert_copy(builder, cast), term, ""));
    }
}
