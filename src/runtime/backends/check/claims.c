#include "claims.h"

#include <stdlib.h>

#include "faults.h"

// How far back a claim looks for one that it repeats.
enum { RECENT_CLAIMS = 8 };

// Those that have claims, or are exposed.
static struct allocation *listed;

static void list(struct allocation *allocation) {
    if (allocation->is_listed) return;
    allocation->is_listed = true;
    allocation->next_claimed = listed;
    listed = allocation;
}

// A copy leaves open the pages that it shares with the rest of its allocation, which may be the other half of a double
// buffer and be filled by a system call. If that would leave it none, it takes them.
static void guard(const struct allocation *allocation, const struct claim *claim) {
    size_t low = rounded_up(claim->low, page_size());
    size_t high = claim->high == allocation->bytes ? claim->high : claim->high / page_size() * page_size();
    if (claim->kind != CLAIM_COPY || low >= high) low = claim->low, high = claim->high;
    if (low < high) set_reachable(allocation->start + low, high - low, false);
}

static void set_pages(const struct allocation *allocation) {
    set_reachable(allocation->start, allocation->bytes, !allocation->freed_before || allocation->is_crowded);
    for (const struct claim *claim = allocation->claims; claim; claim = claim->next) guard(allocation, claim);
}

// Takes an earlier claim of the same stream out of a list, if the new one says all that it does.
static struct claim *take_repeated(struct claim **link, const struct claim *new) {
    for (int k = 0; *link && k < RECENT_CLAIMS; k++, link = &(*link)->next) {
        struct claim *old = *link;
        if (old->kind != new->kind || old->stream != new->stream || old->low < new->low || old->high > new->high)
            continue;
        *link = old->next;
        return old;
    }
    return NULL;
}

struct claim *add_claim(struct allocation *allocation, enum claim_kind kind, const struct work *work, size_t low,
                        size_t high) {
    if (!host_can_reach(allocation)) return NULL;
    struct claim new = {NULL, kind, work->stream, work->number, low, high, work->place};
    struct claim *claim = kind == CLAIM_USED ? NULL : take_repeated(&allocation->claims, &new);
    if (!claim) claim = malloc(sizeof *claim);
    if (!claim) return NULL;
    *claim = new;
    claim->next = allocation->claims;
    allocation->claims = claim;
    list(allocation);
    if (!allocation->is_exposed) guard(allocation, claim);
    watch_for_faults();
    return claim;
}

const struct claim *claim_over(const struct allocation *allocation, size_t low, size_t high) {
    const struct claim *claim = allocation->claims;
    while (claim && (claim->high <= low || high <= claim->low)) claim = claim->next;
    return claim;
}

bool has_guesses(const struct allocation *allocation) {
    const struct claim *claim = allocation->claims;
    while (claim && claim->kind != CLAIM_GUESS) claim = claim->next;
    return claim != NULL;
}

char *expose(struct allocation *allocation) {
    if (host_can_reach(allocation) && !allocation->is_exposed && (allocation->claims || allocation->freed_before))
        set_reachable(allocation->start, allocation->bytes, true);
    if (host_can_reach(allocation)) list(allocation), allocation->is_exposed = true;
    return contents_of(allocation);
}

static bool has_ended(const struct allocation *allocation, const struct claim *claim) {
    return allocation->freed_before ||
           claim->number <= (claim->kind == CLAIM_GUESS ? claim->stream->run_through : claim->stream->waited_through);
}

// Gives whether the pages must be set anew.
static bool review(struct allocation *allocation) {
    bool has_changed = allocation->is_exposed && (allocation->claims || allocation->freed_before);
    for (struct claim **link = &allocation->claims, *claim; (claim = *link);) {
        bool ends = has_ended(allocation, claim);
        // A kernel's range is known only now, and a program that never waits would pile them up.
        if (!ends && claim->kind == CLAIM_USED && allocation->is_exposed) free(take_repeated(&claim->next, claim));
        if (ends) *link = claim->next, free(claim);
        else link = &claim->next;
        has_changed |= ends;
    }
    allocation->is_exposed = false;
    return has_changed;
}

void review_claims(void) {
    for (struct allocation **link = &listed, *allocation; (allocation = *link);) {
        if (review(allocation)) set_pages(allocation);
        allocation->is_listed = allocation->claims != NULL;
        if (allocation->is_listed) link = &allocation->next_claimed;
        else *link = allocation->next_claimed;
    }
}

void drop_claims(struct allocation *allocation) {
    if (!host_can_reach(allocation)) return;
    for (struct claim *claim; (claim = allocation->claims); free(claim)) allocation->claims = claim->next;
    set_pages(allocation);
    review_claims();
}
