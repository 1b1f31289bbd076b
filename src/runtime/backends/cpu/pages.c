#include "pages.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

#include "job.h"
#include "stream.h"

enum {
    HUGE_PAGE = 2 << 20,
    // Arrays that all start on a huge page fight over the same cache sets, and their loads falsely wait for stores
    // 4 KiB away. So each starts a little further in: a page and an odd multiple of the alignment.
    STAGGER = 4096 + 5 * 256,
    STAGGER_COUNT = 16,
    // Copies are shared out in slices. Two threads copied 8 MiB twice as fast as one; under 256 KiB one takes 7 us.
    SLICE = 64 << 10,
    SHARED_COPY_BYTES = 256 << 10,
};

static size_t page_bytes(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static size_t mapping_alignment(size_t bytes) { return bytes >= HUGE_PAGE ? HUGE_PAGE : page_bytes(); }

// With overcommit on, mmap would promise more than there is, and the process be killed when it touched it.
static bool could_exist(const hd_device *device, size_t bytes) {
    struct sysinfo system;
    size_t memory = device->properties.memory_bytes;
    return bytes <= memory || sysinfo(&system) != 0 || (bytes - memory) / system.mem_unit < system.totalswap;
}

void *cpu_allocate(hd_device *device, hd_space space, size_t bytes) {
    (void)space;
    static atomic_size_t allocations;
    if (!could_exist(device, bytes)) return NULL;
    size_t page = page_bytes(), alignment = mapping_alignment(bytes);
    size_t offset = allocations++ % STAGGER_COUNT * STAGGER % alignment;
    size_t length = (offset + bytes + page - 1) / page * page, slack = alignment - page;
    char *mapped = mmap(NULL, length + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return NULL;

    size_t before = -(uintptr_t)mapped % alignment;
    char *start = mapped + before;
    if (before) munmap(mapped, before);
    if (before < slack) munmap(start + length, slack - before);
    if (alignment == HUGE_PAGE) madvise(start, length, MADV_HUGEPAGE);
    return start + offset;
}

void cpu_release(hd_device *device, hd_space space, void *p, size_t bytes) {
    (void)device, (void)space;
    size_t offset = (uintptr_t)p % mapping_alignment(bytes);
    munmap((char *)p - offset, offset + bytes);
}

// A copy, or with `from` NULL a fill.
struct transfer {
    struct job job;
    char *to;
    const char *from;
    int byte;
    size_t bytes;
};

static void transfer_slices(struct job *job, struct buffer *scratch, int64_t first, int64_t last) {
    (void)scratch;
    const struct transfer *transfer = (const struct transfer *)job;
    size_t start = (size_t)first * SLICE, end = last == job->item_count ? transfer->bytes : (size_t)last * SLICE;
    if (transfer->from) memmove(transfer->to + start, transfer->from + start, end - start);
    else memset(transfer->to + start, transfer->byte, end - start);
}

static bool run_transfer(struct stream *stream, struct transfer *transfer, bool may_share, struct problem *problem) {
    static uint64_t history;
    struct job *job = &transfer->job;
    job->run = transfer_slices;
    job->item_count = may_share && transfer->bytes >= SHARED_COPY_BYTES ? (int64_t)(transfer->bytes / SLICE) : 1;
    job->size = (double)transfer->bytes;
    job->history = &history;
    plan_job(job, UINT32_MAX);

    struct caller *caller = begin_turn(stream, problem);
    if (!caller) return false;
    run_job(job, &caller->scratch);
    end_turn(stream, caller);
    return true;
}

bool cpu_copy(struct stream *stream, void *to, const void *from, size_t bytes, struct problem *problem) {
    bool overlap = (uintptr_t)to - (uintptr_t)from < bytes || (uintptr_t)from - (uintptr_t)to < bytes;
    return run_transfer(stream, &(struct transfer){.to = to, .from = from, .bytes = bytes}, !overlap, problem);
}

bool cpu_fill(struct stream *stream, void *p, int byte, size_t bytes, struct problem *problem) {
    return run_transfer(stream, &(struct transfer){.to = p, .byte = byte, .bytes = bytes}, true, problem);
}
