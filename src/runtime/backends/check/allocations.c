#include "allocations.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "../../tables.h"

enum {
    // Each that the host can reach is two mappings with its gap, and Linux allows a process 65,530 by default.
    MOST_APART = 8192,
    MOST_LEAK_PLACES = 20,
    // Fills the rest of the last page, where a touch by the host cannot fault.
    SLACK_BYTE = 0xad,
};

struct file_name {
    struct file_name *next;
    char text[];
};

static size_t used_bytes, freed_bytes, reachable_count;
static struct allocation *oldest_freed, **freed_end = &oldest_freed;

struct place lasting(struct place place) {
    static struct file_name *names;
    struct file_name *name = names;
    const char *file = place.file ? place.file : "";
    while (name && strcmp(name->text, file) != 0) name = name->next;
    if (!name) {
        size_t bytes = strlen(file) + 1;
        name = malloc(sizeof *name + bytes);
        if (!name) return NOWHERE;
        memcpy(name->text, file, bytes);
        name->next = names;
        names = name;
    }
    return (struct place){name->text, place.line};
}

static size_t slack_of(const struct allocation *allocation) { return -allocation->bytes & (page_size() - 1); }

ptrdiff_t find_overrun(const struct allocation *allocation) {
    const unsigned char *bytes = (const unsigned char *)allocation->start;
    for (size_t k = allocation->bytes, end = k + slack_of(allocation); k < end; k++)
        if (bytes[k] != SLACK_BYTE) return (ptrdiff_t)k;
    return -1;
}

static bool map_for_host(struct allocation *allocation) {
    const struct slot *slot = &allocation->slot;
    allocation->is_crowded = reachable_count >= MOST_APART;
    if (allocation->is_crowded ? !set_reachable(slot->start, slot->end - slot->start, true)
                               : !set_reachable(allocation->start, allocation->bytes, true))
        return false;
    allocation->contents = (char *)allocation->start;
    memset(contents_of(allocation) + allocation->bytes, SLACK_BYTE, slack_of(allocation));
    reachable_count++;
    return true;
}

struct allocation *new_allocation(hd_space space, size_t bytes, size_t memory, struct place place) {
    struct allocation *allocation = bytes <= memory - used_bytes ? calloc(1, sizeof *allocation) : NULL;
    if (!allocation || !add_slot(&allocation->slot, bytes, memory)) {
        free(allocation);
        return NULL;
    }
    allocation->start = allocation->slot.start + SLOT_GAP;
    allocation->bytes = allocation->shadow.bytes = bytes;
    allocation->space = space;
    allocation->made = lasting(place);
    if (host_can_reach(allocation)
            ? map_for_host(allocation)
            : posix_memalign((void **)&allocation->contents, HD_MAX_ALIGNMENT, bytes ? bytes : 1) == 0) {
        used_bytes += bytes;
        return allocation;
    }
    allocation->freed = allocation->made;
    allocation->freed_before = 1;
    make_idle(&allocation->slot);
    return NULL;
}

bool any_that_host_can_reach(void) { return reachable_count; }

char *contents_of(struct allocation *allocation) {
    if (!allocation->is_poisoned) poison(allocation->contents, allocation->bytes);
    allocation->is_poisoned = true;
    return allocation->contents;
}

void free_allocation(struct allocation *allocation, uint64_t next_work, struct place place) {
    allocation->freed = lasting(place);
    allocation->freed_before = next_work;
    *freed_end = allocation;
    freed_end = &allocation->next_freed;
    freed_bytes += allocation->bytes;
}

void release_allocations(uint64_t oldest_work) {
    while (oldest_freed && oldest_freed->freed_before <= oldest_work) {
        struct allocation *allocation = oldest_freed;
        oldest_freed = allocation->next_freed;
        if (host_can_reach(allocation)) madvise(allocation->contents, allocation->bytes, MADV_DONTNEED);
        else free(allocation->contents);
        reachable_count -= host_can_reach(allocation);
        used_bytes -= allocation->bytes;
        freed_bytes -= allocation->bytes;
        allocation->contents = NULL;
        clear_shadow(&allocation->shadow);
        make_idle(&allocation->slot);
    }
    if (!oldest_freed) freed_end = &oldest_freed;
}

size_t bytes_awaiting_release(void) { return freed_bytes; }

struct words describe_place(struct place place) {
    return *place.file ? words_of("at %.250s:%d", place.file, place.line) : words_of("through a function pointer");
}

struct words describe_allocation(const struct allocation *allocation, bool with_end) {
    static const char *const spaces[] = {[HD_DEVICE] = "device", [HD_UNIFIED] = "unified", [HD_PINNED] = "pinned"};
    return words_of("the %s of %s memory allocated %s%s%s", count_of_bytes(allocation->bytes).text,
                    spaces[allocation->space], describe_place(allocation->made).text, with_end ? " and freed " : "",
                    with_end ? describe_place(allocation->freed).text : "");
}

void disown_allocations(void) {
    for (struct slot *slot = slot_after(NULL); slot; slot = slot_after(slot))
        ((struct allocation *)slot)->is_inherited = true;
}

void warn_of_leaks(void) {
    // The last holds all that the others have no room for.
    struct {
        struct place place;
        size_t count, bytes;
    } leaks[MOST_LEAK_PLACES + 1] = {0};
    for (const struct slot *slot = slot_after(NULL); slot; slot = slot_after(slot)) {
        const struct allocation *allocation = (const struct allocation *)slot;
        if (allocation->freed_before || allocation->is_inherited || strcmp(allocation->made.file, tables_origin) == 0)
            continue;
        struct place made = allocation->made;
        int k = 0;
        while (k < MOST_LEAK_PLACES && leaks[k].count &&
               (leaks[k].place.file != made.file || leaks[k].place.line != made.line))
            k++;
        leaks[k].place = made;
        leaks[k].count++;
        leaks[k].bytes += allocation->bytes;
    }
    for (int k = 0; k <= MOST_LEAK_PLACES && leaks[k].count; k++)
        (void)fprintf(stderr, "heddle: warning: never freed: %s in %zu allocation%s made %s\n",
                      count_of_bytes(leaks[k].bytes).text, leaks[k].count, leaks[k].count == 1 ? "" : "s",
                      k < MOST_LEAK_PLACES ? describe_place(leaks[k].place).text : "elsewhere");
}
