// Memory, which is all the host's.
#include <string.h>
#include <sys/mman.h>

#include "stand_in.h"

enum kind { PINNED = 1, DEVICE, MANAGED }; // as in hipMemoryType
enum { POISONED_BYTES = 1 << 20, ANY_DIRECTION = 4 };

struct allocation {
    char *start;
    size_t bytes;
    enum kind kind;
    int device;
};

static GMutex mutex;
static GSList *allocations;

static struct allocation *find(const void *p) {
    for (GSList *link = allocations; link; link = link->next) {
        struct allocation *allocation = link->data;
        if ((uintptr_t)p - (uintptr_t)allocation->start < allocation->bytes) return allocation;
    }
    return NULL;
}

static driver_result allocate(void **p, size_t bytes, enum kind kind) {
    if (bytes > 8UL << 30) return OUT_OF_MEMORY;
    *p = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (*p == MAP_FAILED) return OUT_OF_MEMORY;
    memset(*p, 0x7b, MIN(bytes, POISONED_BYTES));
    struct allocation allocation = {*p, bytes, kind, current_device()};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    allocations = g_slist_prepend(allocations, g_memdup2(&allocation, sizeof allocation));
    return 0;
}

static driver_result release(void *p, bool is_pinned) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    struct allocation *allocation = find(p);
    if (!allocation || allocation->start != p || (allocation->kind == PINNED) != is_pinned)
        condemn("%p was not allocated so", p);
    allocations = g_slist_remove(allocations, allocation);
    munmap(p, allocation->bytes);
    g_free(allocation);
    return 0;
}

driver_result hipMalloc(void **p, size_t bytes) {
    BEGIN("%zu, on %d", bytes, current_device());
    return allocate(p, bytes, DEVICE);
}

driver_result hipMallocManaged(void **p, size_t bytes, unsigned flags) {
    BEGIN("%zu, %u", bytes, flags);
    return allocate(p, bytes, MANAGED);
}

driver_result hipHostMalloc(void **p, size_t bytes, unsigned flags) {
    BEGIN("%zu, %#x", bytes, flags);
    return allocate(p, bytes, PINNED);
}

driver_result hipFree(void *p) {
    BEGIN("%s", "");
    return release(p, false);
}

driver_result hipHostFree(void *p) {
    BEGIN("%s", "");
    return release(p, true);
}

driver_result hipPointerGetAttributes(struct hip_pointer_facts *facts, const void *p) {
    BEGIN("%s", "");
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    const struct allocation *allocation = find(p);
    *facts = (struct hip_pointer_facts){.device = -2};
    if (allocation)
        *facts = (struct hip_pointer_facts){
            .type = allocation->kind, .device = allocation->device, .isManaged = allocation->kind == MANAGED};
    return p ? 0 : INVALID_VALUE;
}

static driver_result copy(void *to, const void *from, size_t bytes, struct driver_stream *stream) {
    if ((uintptr_t)to - (uintptr_t)from < bytes || (uintptr_t)from - (uintptr_t)to < bytes)
        condemn("the ends of a copy overlap");
    if (device_of_stream(stream) < 0) return INVALID_HANDLE;
    memcpy(to, from, bytes);
    return 0;
}

driver_result hipMemcpyAsync(void *to, const void *from, size_t bytes, unsigned kind, struct driver_stream *stream) {
    BEGIN("%zu, on %d", bytes, device_of_stream(stream));
    return kind == ANY_DIRECTION ? copy(to, from, bytes, stream) : INVALID_VALUE;
}

driver_result hipMemcpyPeerAsync(void *to, int receiver, const void *from, int sender, size_t bytes,
                                 struct driver_stream *stream) {
    BEGIN("%zu, to %d, from %d", bytes, receiver, sender);
    return copy(to, from, bytes, stream);
}

driver_result hipMemsetD8Async(void *to, unsigned char byte, size_t bytes, struct driver_stream *stream) {
    BEGIN("%zu, on %d", bytes, device_of_stream(stream));
    memset(to, byte, bytes);
    return 0;
}
