#include "targets/hip/entries.h"

#include "ir/build.h"
#include "targets/gpu/spaces.h"

enum { SPACE_CONSTANT = 4, MOST_PARAMETERS = 2 };

static LLVMAttributeRef attribute_of(LLVMValueRef function, unsigned parameter, const char *name) {
    return LLVMGetEnumAttributeAtIndex(function, parameter + 1, ir_attribute_kind(name));
}

// The runtime copies the value among the arguments, where the kernel reads it in place.
static void pass_in_place(LLVMValueRef kernel, LLVMValueRef body, unsigned parameter) {
    LLVMTypeRef type = LLVMGetTypeAttributeValue(attribute_of(body, parameter, "byval"));
    LLVMAddAttributeAtIndex(kernel, parameter + 1,
                            LLVMCreateTypeAttribute(ir_context(), ir_attribute_kind("byref"), type));
    LLVMAddAttributeAtIndex(kernel, parameter + 1, attribute_of(body, parameter, "align"));
    LLVMRemoveEnumAttributeAtIndex(body, parameter + 1, ir_attribute_kind("byval"));
}

void wrap_in_kernel(LLVMModuleRef module, const struct entry *entry) {
    LLVMValueRef body = LLVMGetNamedFunction(module, entry->name), arguments[MOST_PARAMETERS];
    LLVMTypeRef types[MOST_PARAMETERS];
    unsigned count = LLVMCountParams(body);
    for (unsigned k = 0; k < count; k++)
        types[k] =
            LLVMPointerTypeInContext(ir_context(), attribute_of(body, k, "byval") ? SPACE_CONSTANT : SPACE_GLOBAL);
    ir_rename(body, "hd.body");
    LLVMSetLinkage(body, LLVMInternalLinkage);
    LLVMSetFunctionCallConv(body, LLVMCCallConv);
    ir_add_attributes(body, LLVMAttributeFunctionIndex, "alwaysinline convergent");

    LLVMValueRef kernel = LLVMAddFunction(module, entry->name, LLVMFunctionType(ir_void(), types, count, false));
    g_autofree char *sizes = g_strdup_printf("1,%u", entry->most_threads);
    LLVMSetFunctionCallConv(kernel, LLVMAMDGPUKERNELCallConv);
    LLVMSetVisibility(kernel, LLVMProtectedVisibility);
    ir_add_attributes(kernel, LLVMAttributeFunctionIndex, "convergent");
    ir_add_string_attribute(kernel, "amdgpu-flat-work-group-size", sizes);
    ir_add_string_attribute(kernel, "uniform-work-group-size", "true");
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(kernel, "entry"));
    for (unsigned k = 0; k < count; k++) {
        if (attribute_of(body, k, "byval")) pass_in_place(kernel, body, k);
        else ir_add_attributes(kernel, k + 1, "noalias readonly");
        arguments[k] = LLVMBuildAddrSpaceCast(builder, LLVMGetParam(kernel, k), ir_pointer(), "");
    }
    ir_call(builder, body, arguments, count);
    LLVMBuildRetVoid(builder);
}
