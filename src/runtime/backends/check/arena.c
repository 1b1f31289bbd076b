#include "arena.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { KEPT_IDLE_SLOTS = 1 << 15 };

// Where the system allows it, a program's pointers are the same on every run.
#define WANTED_START ((void *)0x200000000000)
#define LEAST_WANTED_BYTES ((size_t)64 << 30)

static _Atomic uintptr_t arena_start, arena_end;
static uintptr_t cursor;
static bool has_wrapped;

static struct slot **slots; // in order of address
static size_t slot_count, slot_capacity, idle_count;

size_t page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

bool in_arena(uintptr_t address) { return address < arena_end && address >= arena_start; }

bool set_reachable(uintptr_t start, size_t bytes, bool is_reachable) {
    size_t before = start % page_size();
    return mprotect((void *)(start - before), bytes + before, is_reachable ? PROT_READ | PROT_WRITE : PROT_NONE) == 0;
}

static bool reserve_arena(size_t memory) {
    size_t bytes = LEAST_WANTED_BYTES;
    while (bytes / 2 < memory) bytes *= 2;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        while (bytes > limit.rlim_cur / 2) bytes /= 2;
    for (; bytes > SLOT_GAP; bytes /= 2) {
        void *start = mmap(WANTED_START, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (start == MAP_FAILED) continue;
        arena_start = cursor = (uintptr_t)start;
        arena_end = cursor + bytes;
        return true;
    }
    return false;
}

// How many slots end at or before the address.
static size_t rank_of(uintptr_t address) {
    size_t low = 0, high = slot_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (slots[middle]->end <= address) low = middle + 1;
        else high = middle;
    }
    return low;
}

struct slot *slot_at(uintptr_t address) {
    size_t rank = rank_of(address);
    return rank < slot_count && slots[rank]->start <= address ? slots[rank] : NULL;
}

struct slot *slot_after(const struct slot *slot) {
    size_t rank = slot ? rank_of(slot->end) : 0;
    return rank < slot_count ? slots[rank] : NULL;
}

void make_idle(struct slot *slot) {
    slot->is_idle = true;
    idle_count++;
}

// Those just ahead of the cursor are the oldest.
static void drop_idle_slots(size_t kept) {
    size_t first = rank_of(cursor), count = 0;
    for (size_t k = 0; k < slot_count && idle_count > kept; k++) {
        struct slot **slot = &slots[(first + k) % slot_count];
        if (!(*slot)->is_idle) continue;
        free(*slot);
        *slot = NULL;
        idle_count--;
    }
    for (size_t k = 0; k < slot_count; k++)
        if (slots[k]) slots[count++] = slots[k];
    slot_count = count;
}

static bool advance_to_room(size_t bytes) {
    for (size_t rank = rank_of(cursor); rank < slot_count && slots[rank]->start < cursor + bytes; rank++)
        cursor = slots[rank]->end;
    return bytes <= arena_end - cursor;
}

bool add_slot(struct slot *slot, size_t bytes, size_t memory) {
    struct slot **grown = with_room(slots, slot_count, &slot_capacity, sizeof *slots);
    if (grown) slots = grown;
    if (!grown || (!arena_end && !reserve_arena(memory))) return false;
    bytes = rounded_up(bytes, SLOT_GAP) + 2 * SLOT_GAP;
    if (idle_count > 2 * KEPT_IDLE_SLOTS) drop_idle_slots(KEPT_IDLE_SLOTS);
    if (!advance_to_room(bytes)) {
        drop_idle_slots(0);
        cursor = arena_start;
        has_wrapped = true;
        if (!advance_to_room(bytes)) return false;
    }
    if (has_wrapped) set_reachable(cursor, bytes, false);
    *slot = (struct slot){.start = cursor, .end = cursor + bytes};
    size_t rank = rank_of(cursor);
    memmove(slots + rank + 1, slots + rank, (slot_count++ - rank) * sizeof *slots);
    slots[rank] = slot;
    cursor = slot->end;
    return true;
}
