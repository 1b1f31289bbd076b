#include "module.h"

#include "allocation.h"
#include "device.h"
#include "handle.h"
#include "monitor.h"

static void free_variable(void *data) {
    struct allocation *allocation = data;
    if (!allocation->is_freed) free_allocation(allocation);
    release_allocation(allocation);
}

static void clear_module(void *data) {
    struct module *module = data;
    if (module->code) ptx_unload(module->code);
    g_ptr_array_unref(module->variables);
    g_hash_table_unref(module->functions);
}

void release_module(void *module) { g_rc_box_release_full(module, clear_module); }

static bool allocate_variable(void *data, uint64_t bytes, uint64_t alignment, struct ptx_range *range) {
    struct module *module = data;
    size_t slack = alignment > 256 ? alignment : 0;
    struct allocation *allocation = allocate(module->context, MODULE_MEMORY, MAX(bytes, 1) + slack);
    if (!allocation) return false;
    g_ptr_array_add(module->variables, hold_allocation(allocation));
    size_t offset = slack ? -start_of(allocation) % alignment : 0;
    *range = (struct ptx_range){start_of(allocation) + offset, bytes, allocation->mapping.backing + offset};
    return true;
}

static CUresult load(CUmodule *handle, const char *text, char log[PTX_MESSAGE_BYTES]) {
    if (!handle || !text) return CUDA_ERROR_INVALID_VALUE;
    struct module *module = g_rc_box_new(struct module);
    *module = (struct module){.context = current_context(),
                              .variables = g_ptr_array_new_with_free_func(free_variable),
                              .functions = g_hash_table_new(NULL, NULL)};
    struct ptx_load_options options = {.max_version = settings.ptx_version,
                                       .max_target = settings.capability,
                                       .allocate = allocate_variable,
                                       .context = module};
    enum ptx_load_status status = ptx_load(text, &options, &module->code, log);
    if (status == PTX_LOADED) {
        *log = 0;
        return ANSWER(handle, open_handle(MODULE_HANDLE, module->context, module, release_module));
    }
    release_module(module);
    (status == PTX_INVALID ? complain : explain)("%s", log);
    if (status == PTX_OUT_OF_MEMORY) return CUDA_ERROR_OUT_OF_MEMORY;
    return status == PTX_UNSUPPORTED_VERSION ? CUDA_ERROR_UNSUPPORTED_PTX_VERSION : CUDA_ERROR_INVALID_PTX;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    ENTER(NEEDS_CONTEXT);
    char log[PTX_MESSAGE_BYTES];
    return load(module, image, log);
}

// The size comes in place of a pointer, and is replaced by the length of the text.
static void write_log(const char *text, CUjit_option buffer_option, CUjit_option size_option, unsigned count,
                      const CUjit_option *options, void **values) {
    void *buffer = NULL, **size = NULL;
    for (unsigned k = 0; k < count; k++) {
        if (options[k] == buffer_option) buffer = values[k];
        if (options[k] == size_option) size = &values[k];
    }
    if (!buffer || !size || !GPOINTER_TO_UINT(*size)) return;
    g_strlcpy(buffer, text, GPOINTER_TO_UINT(*size));
    *size = GSIZE_TO_POINTER(strlen(buffer));
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count, CUjit_option *options, void **values) {
    ENTER(NEEDS_CONTEXT);
    if (count && (!options || !values)) return CUDA_ERROR_INVALID_VALUE;
    for (unsigned k = 0; k < count; k++)
        if (options[k] > CU_JIT_SPLIT_COMPILE) return CUDA_ERROR_INVALID_VALUE;
    char log[PTX_MESSAGE_BYTES] = "";
    CUresult result = load(module, image, log);
    write_log("", CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, count, options, values);
    write_log(log, CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, count, options, values);
    return result;
}

static CUresult find_module(CUmodule handle, struct module **module) {
    *module = object_of(MODULE_HANDLE, handle);
    return *module && (*module)->context == current_context() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuModuleUnload(CUmodule handle) {
    ENTER(NEEDS_CONTEXT);
    struct module *module;
    TRY(find_module(handle, &module));
    g_autoptr(GList) functions = g_hash_table_get_values(module->functions);
    for (GList *link = functions; link; link = link->next) close_handle(link->data);
    close_handle(handle);
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *handle, CUmodule module_handle, const char *name) {
    ENTER(NEEDS_CONTEXT);
    struct module *module;
    TRY(find_module(module_handle, &module));
    if (!name) return CUDA_ERROR_INVALID_VALUE;
    const struct ptx_entry *entry = ptx_find_entry(module->code, name);
    if (!entry) return CUDA_ERROR_NOT_FOUND;
    if (entry->parameter_bytes > MAX_PARAMETER_BYTES || entry->shared_bytes > DEFAULT_SHARED_BYTES) {
        explain("%s has %u bytes of parameters and %u of static shared memory, but the limits are %d and %d", name,
                entry->parameter_bytes, entry->shared_bytes, MAX_PARAMETER_BYTES, DEFAULT_SHARED_BYTES);
        return CUDA_ERROR_INVALID_PTX;
    }
    if (!g_hash_table_contains(module->functions, entry)) {
        struct function function = {module, entry, DEFAULT_SHARED_BYTES - (int)entry->shared_bytes};
        g_hash_table_insert(
            module->functions, (void *)entry,
            open_handle(FUNCTION_HANDLE, module->context, g_memdup2(&function, sizeof function), g_free));
    }
    return ANSWER(handle, g_hash_table_lookup(module->functions, entry));
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr *address, size_t *bytes, CUmodule handle, const char *name) {
    ENTER(NEEDS_CONTEXT);
    struct module *module;
    TRY(find_module(handle, &module));
    if (!name || (!address && !bytes)) return CUDA_ERROR_INVALID_VALUE;
    struct ptx_range range;
    if (!ptx_find_variable(module->code, name, &range)) return CUDA_ERROR_NOT_FOUND;
    if (address) *address = range.address;
    if (bytes) *bytes = range.bytes;
    return CUDA_SUCCESS;
}
