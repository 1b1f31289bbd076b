// The unified and pinned memory that work may use until the host has waited for it. Its pages fault meanwhile.
#pragma once

#include "allocations.h"
#include "work.h"

enum claim_kind {
    CLAIM_GUESS, // a kernel that has not run follows a pointer into the allocation
    CLAIM_USED,  // a kernel has run ahead of its wait, and used this range
    CLAIM_COPY,
};

struct claim {
    struct claim *next;
    enum claim_kind kind;
    const struct stream *stream;
    uint64_t number;  // of the work
    size_t low, high; // offsets
    struct place place;
};

// Does nothing for device memory. Gives the claim, whose range may be widened while the allocation is exposed, or NULL.
struct claim *add_claim(struct allocation *allocation, enum claim_kind kind, const struct work *work, size_t low,
                        size_t high);

// The latest claim that overlaps the range, or NULL.
const struct claim *claim_over(const struct allocation *allocation, size_t low, size_t high);
bool has_guesses(const struct allocation *allocation);

// Lets work reach the allocation until the next review, and gives its contents.
char *expose(struct allocation *allocation);

// Drops the claims whose work has been waited for and the guesses whose work has run, and makes the pages follow.
void review_claims(void);

// Lets the host have all of a live allocation, and none of a freed one.
void drop_claims(struct allocation *allocation);
