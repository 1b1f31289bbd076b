// Straight from mmap: only the pages that a kernel touches cost memory, and workers never need a malloc arena.
#include "buffer.h"

#include <stdint.h>
#include <sys/mman.h>

enum { GRANULE = 64 << 10 };

bool reserve_buffer(struct buffer *buffer, size_t bytes) {
    if (buffer->start && bytes <= buffer->bytes) return true;
    release_buffer(buffer);
    if (bytes > PTRDIFF_MAX) return false;
    bytes = (bytes / GRANULE + 1) * GRANULE;
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return false;
    *buffer = (struct buffer){start, bytes};
    return true;
}

void release_buffer(struct buffer *buffer) {
    if (buffer->start) munmap(buffer->start, buffer->bytes);
    *buffer = (struct buffer){0};
}
