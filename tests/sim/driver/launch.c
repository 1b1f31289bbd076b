#include "allocation.h"
#include "device.h"
#include "module.h"
#include "monitor.h"
#include "stream.h"

struct launch {
    struct module *module;
    const struct ptx_entry *entry;
    struct ptx_launch ptx;
    GHashTable *used; // the allocations that it has touched, which it holds while it runs
    _Alignas(16) char parameters[];
};

static bool resolve(void *data, uint64_t address, struct ptx_range *range) {
    struct launch *launch = data;
    pthread_mutex_lock(&driver_lock);
    struct allocation *allocation = allocation_at(address);
    bool is_reachable = allocation && can_reach(launch->module->context, allocation);
    if (is_reachable) {
        if (!g_hash_table_contains(launch->used, allocation))
            g_hash_table_add(launch->used, hold_allocation(allocation));
        *range = (struct ptx_range){start_of(allocation), allocation->mapping.bytes, allocation->mapping.backing};
    }
    pthread_mutex_unlock(&driver_lock);
    return is_reachable;
}

static CUresult error_of(enum ptx_fault fault, const char *message) {
    switch (fault) {
    case PTX_OK: return CUDA_SUCCESS;
    case PTX_ILLEGAL_ADDRESS: explain("%s", message); return CUDA_ERROR_ILLEGAL_ADDRESS;
    case PTX_MISALIGNED_ADDRESS: explain("%s", message); return CUDA_ERROR_MISALIGNED_ADDRESS;
    case PTX_TRAP: explain("%s", message); return CUDA_ERROR_LAUNCH_FAILED;
    default: complain("%s", message); return CUDA_ERROR_ILLEGAL_INSTRUCTION;
    }
}

static CUresult run_launch(G_GNUC_UNUSED struct stream *stream, void *data) {
    struct launch *launch = data;
    struct ptx_result result = {0};
    launch->used = g_hash_table_new_full(NULL, NULL, release_allocation, NULL);
    pthread_mutex_unlock(&driver_lock);
    enum ptx_fault fault = ptx_run(launch->entry, &launch->ptx, &result);
    pthread_mutex_lock(&driver_lock);
    g_hash_table_unref(launch->used);
    add_to_count("kernels", 1);
    add_to_count("instructions", (long)result.instructions);
    return error_of(fault, result.message);
}

static void free_launch(void *data) {
    struct launch *launch = data;
    count_managed_users(-1, 0);
    release_module(launch->module);
    g_free(launch);
}

static CUresult check_sizes(const struct function *function, const struct ptx_launch *sizes) {
    const uint32_t max_grid[] = {MAX_GRID_X, (uint32_t)settings.max_grid_yz, (uint32_t)settings.max_grid_yz};
    static const uint32_t max_block[] = {MAX_BLOCK_THREADS, MAX_BLOCK_THREADS, MAX_BLOCK_Z};
    const struct ptx_entry *entry = function->entry;
    unsigned threads = 1;
    for (int k = 0; k < 3; k++) {
        if (!sizes->grid[k] || sizes->grid[k] > max_grid[k] || !sizes->block[k] || sizes->block[k] > max_block[k])
            return CUDA_ERROR_INVALID_VALUE;
        if (entry->required_threads[0] && sizes->block[k] != MAX(entry->required_threads[k], 1))
            return CUDA_ERROR_INVALID_VALUE;
        threads *= sizes->block[k];
    }
    if (threads > MAX_BLOCK_THREADS || entry->local_bytes > MAX_LOCAL_BYTES ||
        sizes->dynamic_shared_bytes > (unsigned)function->max_dynamic_shared_bytes)
        return CUDA_ERROR_INVALID_VALUE;
    if (threads <= max_threads_of(entry)) return CUDA_SUCCESS;
    return entry->max_threads[0] ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
}

static CUresult copy_listed(char *packed, const struct ptx_entry *entry, void **parameters) {
    for (uint32_t k = 0; k < entry->parameter_count; k++) {
        if (!parameters || !parameters[k]) return CUDA_ERROR_INVALID_VALUE;
        memcpy(packed + entry->parameters[k].offset, parameters[k], entry->parameters[k].bytes);
    }
    return CUDA_SUCCESS;
}

static CUresult copy_packed(char *packed, const struct ptx_entry *entry, void **extra) {
    const void *buffer = NULL;
    const size_t *bytes = NULL;
    for (; *extra; extra += 2) {
        if ((uintptr_t)*extra == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT) buffer = extra[1];
        else if ((uintptr_t)*extra == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT) bytes = extra[1];
        else return CUDA_ERROR_INVALID_VALUE;
    }
    if (!buffer || !bytes) return entry->parameter_bytes ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
    // Nothing says what a buffer of another size does.
    if (*bytes != entry->parameter_bytes) {
        complain("%s has %u bytes of parameters, but was given %zu", entry->name, entry->parameter_bytes, *bytes);
        return CUDA_ERROR_INVALID_VALUE;
    }
    memcpy(packed, buffer, *bytes);
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction handle, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream_handle,
                        void **parameters, void **extra) {
    ENTER(NEEDS_CONTEXT);
    static uint32_t launches;
    struct function *function;
    struct stream *stream;
    TRY(find_function(handle, &function));
    TRY(find_stream(stream_handle, &stream));
    if (stream->context != current_context()) return CUDA_ERROR_INVALID_HANDLE;
    if (parameters && extra) return CUDA_ERROR_INVALID_VALUE;

    const struct ptx_entry *entry = function->entry;
    g_autofree struct launch *launch = g_malloc0(sizeof *launch + entry->parameter_bytes);
    launch->ptx = (struct ptx_launch){.grid = {grid_x, grid_y, grid_z},
                                      .block = {block_x, block_y, block_z},
                                      .dynamic_shared_bytes = shared_bytes,
                                      .parameters = launch->parameters,
                                      .seed = (uint64_t)settings.seed << 32 | ++launches,
                                      .resolve = resolve,
                                      .context = launch};
    TRY(check_sizes(function, &launch->ptx));
    TRY(extra ? copy_packed(launch->parameters, entry, extra) : copy_listed(launch->parameters, entry, parameters));
    launch->entry = entry;
    launch->module = g_rc_box_acquire(function->module);
    count_managed_users(1, 0);
    submit(stream, (struct work){.run = run_launch, .release = free_launch, .data = g_steal_pointer(&launch)});
    return CUDA_SUCCESS;
}
