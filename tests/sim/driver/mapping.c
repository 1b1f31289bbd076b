#include "mapping.h"

#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    OFFSET = 256,
    POISON = 0x7b, // huge as an integer, a float or a double, and no address
    POISON_TILE = 1 << 20,
    POISONED_BYTES = 256 << 20, // each tile is a mapping, and Linux allows 65,530
    QUARANTINE_LENGTH = 64,
    READ_WRITE = PROT_READ | PROT_WRITE,
    LAZY = MAP_ANONYMOUS | MAP_NORESERVE,
};

static size_t page_bytes(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static size_t length_of(size_t bytes) { return (OFFSET + bytes + page_bytes() - 1) / page_bytes() * page_bytes(); }

// Reserves a page more on either side.
static char *reserve(size_t length) {
    char *start = mmap(NULL, length + 2 * page_bytes(), PROT_NONE, MAP_PRIVATE | LAZY, -1, 0);
    return start == MAP_FAILED ? NULL : start + page_bytes();
}

static void unreserve(char *start, size_t length) {
    if (start) munmap(start - page_bytes(), length + 2 * page_bytes());
}

// Lays private copies of the first tile over what follows it, which costs no memory until they are written.
static void repeat_first_tile(char *start, size_t length) {
    int file = memfd_create("poison", MFD_CLOEXEC);
    if (file < 0) return;
    bool is_laid = write(file, start, POISON_TILE) == POISON_TILE;
    for (size_t at = POISON_TILE; is_laid && at < length; at += POISON_TILE)
        is_laid =
            mmap(start + at, MIN(length - at, POISON_TILE), READ_WRITE, MAP_PRIVATE | MAP_FIXED, file, 0) != MAP_FAILED;
    close(file);
}

static bool commit(char *start, size_t length, bool is_shared) {
    int flags = (is_shared ? MAP_SHARED : MAP_PRIVATE) | MAP_FIXED | LAZY;
    if (!start || mmap(start, length, READ_WRITE, flags, -1, 0) == MAP_FAILED) return false;
    memset(start, POISON, MIN(length, POISON_TILE));
    if (length > POISON_TILE && !is_shared) repeat_first_tile(start, MIN(length, POISONED_BYTES));
    madvise(start, length, MADV_DONTFORK);
    return true;
}

bool map_memory(struct mapping *mapping, size_t bytes, enum host_access access) {
    size_t length = length_of(bytes);
    char *backing = reserve(length), *address = access == HOST_ALWAYS ? backing : reserve(length);
    bool is_mapped = address && commit(backing, length, access == HOST_AT_TIMES);
    // With an old length of 0, mremap makes a second view of shared pages.
    if (is_mapped && access == HOST_AT_TIMES)
        is_mapped = mremap(backing, 0, length, MREMAP_MAYMOVE | MREMAP_FIXED, address) != MAP_FAILED;
    if (is_mapped) {
        *mapping = (struct mapping){address + OFFSET, backing + OFFSET, bytes};
        return true;
    }
    unreserve(backing, length);
    if (address != backing) unreserve(address, length);
    return false;
}

// The addresses stay out of use for a while, so that a stale pointer faults.
void unmap_memory(const struct mapping *mapping) {
    static struct {
        char *start;
        size_t length;
    } quarantine[QUARANTINE_LENGTH];
    static unsigned count;

    char *start = mapping->address - OFFSET;
    size_t length = length_of(mapping->bytes);
    if (mapping->backing != mapping->address) unreserve(mapping->backing - OFFSET, length);
    if (mmap(start, length, PROT_NONE, MAP_PRIVATE | MAP_FIXED | LAZY, -1, 0) == MAP_FAILED)
        mprotect(start, length, PROT_NONE);
    unsigned slot = count++ % QUARANTINE_LENGTH;
    unreserve(quarantine[slot].start, quarantine[slot].length);
    quarantine[slot].start = start;
    quarantine[slot].length = length;
}

void set_host_access(const struct mapping *mapping, bool is_allowed) {
    mprotect(mapping->address - OFFSET, length_of(mapping->bytes), is_allowed ? READ_WRITE : PROT_NONE);
}
