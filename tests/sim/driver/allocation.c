#include "allocation.h"

enum { HOST_TO_DEVICE_RATIO = 4 };

static size_t device_bytes[MAX_GPUS], host_bytes;
static bool is_managed_withheld;

static int compare_addresses(const void *a, const void *b) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

// By their last byte.
static GTree *allocations(void) {
    static GTree *tree;
    if (!tree) tree = g_tree_new(compare_addresses);
    return tree;
}

static void *key_of(const struct allocation *allocation) {
    return allocation->mapping.address + allocation->mapping.bytes - 1;
}

static bool is_withholdable(enum memory_kind kind) {
    return kind == MANAGED_MEMORY && !settings.has_concurrent_managed;
}

static bool is_only_on_device(enum memory_kind kind) { return kind == DEVICE_MEMORY || kind == MODULE_MEMORY; }

static size_t *account_of(const struct context *context, enum memory_kind kind) {
    return is_only_on_device(kind) || is_withholdable(kind) ? &device_bytes[context->device] : &host_bytes;
}

size_t free_bytes(CUdevice device) { return settings.memory_bytes - device_bytes[device]; }

static struct allocation *add(struct context *context, enum memory_kind kind, struct mapping mapping) {
    static unsigned long long count;
    struct allocation *allocation = g_rc_box_new(struct allocation);
    *allocation = (struct allocation){.kind = kind, .context = context, .mapping = mapping, .id = ++count};
    g_tree_insert(allocations(), key_of(allocation), allocation);
    return allocation;
}

struct allocation *allocate(struct context *context, enum memory_kind kind, size_t bytes) {
    size_t *used = account_of(context, kind);
    size_t limit = settings.memory_bytes * (used == &host_bytes ? HOST_TO_DEVICE_RATIO : 1);
    enum host_access access = is_only_on_device(kind) ? HOST_NEVER
                              : is_withholdable(kind) ? HOST_AT_TIMES
                                                      : HOST_ALWAYS;
    struct mapping mapping;
    if (bytes > limit - *used || !map_memory(&mapping, bytes, access)) return NULL;
    if (access == HOST_AT_TIMES) set_host_access(&mapping, !is_managed_withheld);
    *used += bytes;
    return add(context, kind, mapping);
}

struct allocation *register_memory(struct context *context, void *start, size_t bytes) {
    return add(context, REGISTERED_MEMORY, (struct mapping){start, start, bytes});
}

struct allocation *hold_allocation(struct allocation *allocation) {
    return allocation ? g_rc_box_acquire(allocation) : NULL;
}

static void unmap(void *data) {
    const struct allocation *allocation = data;
    if (allocation->kind != REGISTERED_MEMORY) unmap_memory(&allocation->mapping);
}

void release_allocation(void *allocation) {
    if (allocation) g_rc_box_release_full(allocation, unmap);
}

void free_allocation(struct allocation *allocation) {
    if (allocation->kind != REGISTERED_MEMORY)
        *account_of(allocation->context, allocation->kind) -= allocation->mapping.bytes;
    allocation->is_freed = true;
    g_tree_remove(allocations(), key_of(allocation));
    release_allocation(allocation);
}

void free_allocations_of(const struct context *context) {
    g_autoptr(GSList) owned = NULL;
    for (GTreeNode *node = g_tree_node_first(allocations()); node; node = g_tree_node_next(node)) {
        struct allocation *allocation = g_tree_node_value(node);
        if (allocation->context == context) owned = g_slist_prepend(owned, allocation);
    }
    for (GSList *link = owned; link; link = link->next) free_allocation(link->data);
}

struct allocation *allocation_in(CUdeviceptr address, size_t bytes) {
    GTreeNode *node = g_tree_lower_bound(allocations(), (void *)address);
    struct allocation *next = node ? g_tree_node_value(node) : NULL;
    return next && (start_of(next) <= address || start_of(next) - address < bytes) ? next : NULL;
}

bool can_reach(const struct context *context, const struct allocation *allocation) {
    switch (allocation->kind) {
    case DEVICE_MEMORY:
    case MODULE_MEMORY: return allocation->context == context;
    case HOST_MANAGED_MEMORY: return false;
    default: return true;
    }
}

void count_managed_users(int more_kernels, int more_host_functions) {
    static int kernels, host_functions;
    kernels += more_kernels;
    host_functions += more_host_functions;
    bool withhold = kernels && !host_functions && !settings.has_concurrent_managed;
    if (withhold == is_managed_withheld) return;
    is_managed_withheld = withhold;
    for (GTreeNode *node = g_tree_node_first(allocations()); node; node = g_tree_node_next(node)) {
        const struct allocation *allocation = g_tree_node_value(node);
        if (is_withholdable(allocation->kind)) set_host_access(&allocation->mapping, !withhold);
    }
}
