// Serial mode: memory comes from malloc, and a sorted table knows the allocations.
#ifndef HEDDLE_IMPL_SERIAL_MEMORY_H
#define HEDDLE_IMPL_SERIAL_MEMORY_H

#include "serial_state.h"

#ifdef __linux__
// Under private names, because <unistd.h> would take `read`, `link` and many more from an ISO C program.
HD_IMPL_EXTERN long hd_impl_physical_pages(void) __asm__("get_phys_pages");
HD_IMPL_EXTERN int hd_impl_page_bytes(void) __asm__("getpagesize");
HD_IMPL_INLINE size_t hd_impl_serial_memory_bytes(void) {
    return (size_t)hd_impl_physical_pages() * (size_t)hd_impl_page_bytes();
}
#else
HD_IMPL_INLINE size_t hd_impl_serial_memory_bytes(void) { return 0; }
#endif

// How many allocations start at or before `p`. Needs the lock.
HD_IMPL_INLINE size_t hd_impl_serial_rank(uintptr_t address) {
    size_t low = 0, high = hd_impl_process.allocation_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((uintptr_t)hd_impl_process.allocations[middle].start <= address) low = middle + 1;
        else high = middle;
    }
    return low;
}

// The allocation that holds the address, or NULL. Needs the lock.
HD_IMPL_INLINE struct hd_impl_serial_allocation *hd_impl_serial_find(uintptr_t address) {
    size_t rank = hd_impl_serial_rank(address);
    if (!rank) return NULL;
    struct hd_impl_serial_allocation *found = &hd_impl_process.allocations[rank - 1];
    size_t offset = address - (uintptr_t)found->start;
    return offset == 0 || offset < found->bytes ? found : NULL;
}

// Needs the lock.
HD_IMPL_INLINE bool hd_impl_serial_insert(struct hd_impl_serial_allocation allocation) {
    struct hd_impl_serial_process *process = &hd_impl_process;
    if (process->allocation_count == process->allocation_capacity) {
        size_t capacity = 2 * process->allocation_capacity + 16;
        void *grown = realloc(process->allocations, capacity * sizeof allocation);
        if (!grown) return false;
        process->allocations = (struct hd_impl_serial_allocation *)grown;
        process->allocation_capacity = capacity;
    }
    size_t rank = hd_impl_serial_rank((uintptr_t)allocation.start);
    struct hd_impl_serial_allocation *at = process->allocations + rank;
    __builtin_memmove(at + 1, at, (process->allocation_count++ - rank) * sizeof allocation);
    *at = allocation;
    return true;
}

HD_IMPL_API void *hd_impl_malloc(size_t bytes, hd_space space, const char *file, int line) {
    if (!hd_impl_serial_has_device(file, line) || bytes > (size_t)PTRDIFF_MAX - 256) return NULL;
    char *from_malloc = (char *)malloc(bytes + 256);
    if (!from_malloc) return NULL;
    struct hd_impl_serial_allocation allocation = {from_malloc + (-(uintptr_t)from_malloc & 255), bytes, from_malloc,
                                                   space};
    hd_impl_serial_lock();
    bool inserted = hd_impl_serial_insert(allocation);
    hd_impl_serial_unlock();
    if (inserted) return allocation.start;
    free(from_malloc);
    return NULL;
}

HD_IMPL_API void hd_impl_free(void *p, const char *file, int line) {
    if (!p) return;
    void *from_malloc = NULL;
    hd_impl_serial_lock();
    struct hd_impl_serial_allocation *found = hd_impl_serial_find((uintptr_t)p);
    if (found && found->start == p) {
        from_malloc = found->from_malloc;
        size_t after = --hd_impl_process.allocation_count - (size_t)(found - hd_impl_process.allocations);
        __builtin_memmove(found, found + 1, after * sizeof *found);
    }
    hd_impl_serial_unlock();
    if (from_malloc) free(from_malloc);
    else hd_impl_invalid("hd_free: the pointer is not the start of an allocation, or was already freed", file, line);
}

HD_IMPL_API hd_space hd_space_of(const void *p) {
    hd_impl_serial_lock();
    const struct hd_impl_serial_allocation *found = hd_impl_serial_find((uintptr_t)p);
    hd_space space = found ? found->space : HD_HOST;
    hd_impl_serial_unlock();
    return space;
}

HD_IMPL_API hd_device *hd_device_of(const void *p) {
    return hd_space_of(p) == HD_HOST ? NULL : &hd_impl_process.device;
}

HD_IMPL_INLINE bool hd_impl_serial_fits(uintptr_t address, size_t bytes) {
    hd_impl_serial_lock();
    const struct hd_impl_serial_allocation *found = hd_impl_serial_find(address);
    size_t room = found ? found->bytes - (address - (uintptr_t)found->start) : (size_t)PTRDIFF_MAX;
    hd_impl_serial_unlock();
    return bytes <= room;
}

HD_IMPL_API void hd_impl_memcpy(void *destination, const void *source, size_t bytes, const char *file, int line) {
    if (!bytes) return;
    if (!destination || !source) hd_impl_invalid("hd_memcpy: a pointer is NULL", file, line);
    else if (bytes > (size_t)PTRDIFF_MAX || !hd_impl_serial_fits((uintptr_t)destination, bytes) ||
             !hd_impl_serial_fits((uintptr_t)source, bytes))
        hd_impl_invalid("hd_memcpy: a range is out of bounds of its allocation", file, line);
    else __builtin_memmove(destination, source, bytes);
}

HD_IMPL_API void hd_impl_memset(void *p, int byte, size_t bytes, const char *file, int line) {
    if (!bytes) return;
    if (!p) hd_impl_invalid("hd_memset: the pointer is NULL", file, line);
    else if (bytes > (size_t)PTRDIFF_MAX || !hd_impl_serial_fits((uintptr_t)p, bytes))
        hd_impl_invalid("hd_memset: the range is out of bounds of its allocation", file, line);
    else __builtin_memset(p, byte, bytes);
}

#endif
