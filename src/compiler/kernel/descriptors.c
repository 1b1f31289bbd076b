#include "kernel/descriptors.h"

#include <stddef.h>

#include "ir/build.h"
#include "kernel/callees.h"
#include "kernel/symbols.h"

LLVMValueRef describe_images(LLVMModuleRef host, unsigned number, GPtrArray *target_codes) {
    g_autoptr(GPtrArray) images = list_new();
    each(struct target_code *, code, target_codes) {
        LLVMValueRef words[IR_WORDS(struct hd_image)];
        IR_FIELD(words, struct hd_image, target) = ir_string(host, code->target);
        IR_FIELD(words, struct hd_image, code) = code->codes->pdata[number];
        for (size_t k = 0; k < G_N_ELEMENTS(words); k++) list_add(images, words[k]);
    }
    return ir_record(host, "hd.images", (LLVMValueRef *)images->pdata, images->len);
}

static LLVMValueRef new_state(LLVMModuleRef host) {
    LLVMTypeRef type = LLVMArrayType2(ir_int(64), HD_KERNEL_STATE_WORDS);
    LLVMValueRef state = LLVMAddGlobal(host, type, "hd.state");
    LLVMSetInitializer(state, LLVMConstNull(type));
    LLVMSetLinkage(state, LLVMPrivateLinkage);
    LLVMSetAlignment(state, 64);
    return state;
}

static int64_t flags_of(const struct kernel *kernel) {
    return (kernel->prints ? HD_KERNEL_PRINTS : 0) | (kernel->reductions->len ? HD_KERNEL_REDUCES : 0) |
           (kernel->order_matters ? HD_KERNEL_ORDERED : 0) | (kernel->delivers ? HD_KERNEL_DELIVERS : 0) |
           (kernel->delivers && kernel->gives_value ? HD_KERNEL_GIVES_VALUE : 0) |
           (kernel->sized_at_launch ? HD_KERNEL_SIZED_AT_LAUNCH : 0);
}

// A name alone must not make the link fail, so a function that nothing else needs is declared weak.
static LLVMValueRef describe_refused(LLVMModuleRef host, const struct callees *callees) {
    g_autoptr(GPtrArray) all = list_new();
    each(const char *, name, callees->refused) {
        LLVMValueRef function = find_symbol(host, name), words[IR_WORDS(struct hd_refused_callee)];
        if (!function) {
            function = ir_declare(host, name, ir_void(), NULL, 0);
            LLVMSetLinkage(function, LLVMExternalWeakLinkage);
        }
        IR_FIELD(words, struct hd_refused_callee, address) = function;
        IR_FIELD(words, struct hd_refused_callee, name) = ir_string(host, source_name(name));
        IR_FIELD(words, struct hd_refused_callee, cause) = ir_string(host, map_get(callees->causes, name));
        for (size_t k = 0; k < G_N_ELEMENTS(words); k++) list_add(all, words[k]);
    }
    return all->len ? ir_record(host, "hd.refused", (LLVMValueRef *)all->pdata, all->len) : NULL;
}

LLVMValueRef describe_kernel(LLVMModuleRef host, const struct kernel *kernel, LLVMValueRef images,
                             unsigned image_count) {
    LLVMValueRef words[IR_WORDS(struct hd_kernel)] = {0};
#define FIELD(name) IR_FIELD(words, struct hd_kernel, name)
    FIELD(version) = ir_i64(HD_DESCRIPTOR_VERSION);
    FIELD(kind) = ir_i64(kernel->kind);
    FIELD(flags) = ir_i64(flags_of(kernel));
    FIELD(file) = ir_string(host, kernel->place.file);
    FIELD(function) = ir_string(host, kernel->function);
    FIELD(line) = ir_i64(kernel->place.line);
    FIELD(dimensions) = ir_i64(kernel->dimensions);
    FIELD(argument_bytes) = ir_i64((int64_t)kernel->argument_bytes);
    FIELD(result_bytes) = ir_i64((int64_t)kernel->result_bytes);
    FIELD(shared_bytes) = ir_i64((int64_t)kernel->shared_bytes);
    FIELD(collective_bytes) = ir_i64((int64_t)kernel->collective_bytes);
    FIELD(image_count) = ir_i64(image_count);
    FIELD(images) = images;
    FIELD(state) = new_state(host);
    if (kernel->tables && kernel->tables->role == ROLE_CAPTURED) {
        FIELD(tables) = kernel->tables->host;
        FIELD(tables_argument) = ir_i64((int64_t)kernel->tables->offset);
    }
    FIELD(algorithm) = kernel->algorithm ? ir_string(host, kernel->algorithm) : NULL;
    FIELD(refused_count) = ir_i64(kernel->callees->refused->len);
    FIELD(refused) = describe_refused(host, kernel->callees);
#undef FIELD
    return ir_record(host, "hd.kernel", words, G_N_ELEMENTS(words));
}

// Priority 1 comes before every constructor that a program may have, and after every destructor.
void call_from_list(LLVMModuleRef host, const char *list, const char *callee, LLVMValueRef argument) {
    LLVMValueRef function = LLVMAddFunction(host, "hd.registration", LLVMFunctionType(ir_void(), NULL, 0, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(function, ""));
    ir_call_named(builder, callee, ir_void(), IR_VALUES(argument));
    LLVMBuildRetVoid(builder);

    LLVMValueRef entry = LLVMConstStructInContext(ir_context(), IR_VALUES(ir_i32(1), function, ir_null()), false);
    ir_append_to_list(host, list, entry);
}

void register_kernels(LLVMModuleRef host, GPtrArray *descriptors, unsigned warp_size) {
    LLVMValueRef words[IR_WORDS(struct hd_module)] = {0};
    IR_FIELD(words, struct hd_module, version) = ir_i64(HD_DESCRIPTOR_VERSION);
    IR_FIELD(words, struct hd_module, warp_size) = ir_i64(warp_size);
    IR_FIELD(words, struct hd_module, kernel_count) = ir_i64(descriptors->len);
    IR_FIELD(words, struct hd_module, kernels) =
        ir_record(host, "hd.kernels", (LLVMValueRef *)descriptors->pdata, descriptors->len);
    LLVMValueRef module = ir_record(host, "hd.module", words, G_N_ELEMENTS(words));
    call_from_list(host, "llvm.global_ctors", "hd_impl_register", module);
    call_from_list(host, "llvm.global_dtors", "hd_impl_unregister", module);
}
