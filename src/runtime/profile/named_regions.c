#include "named_regions.h"

#include <errno.h>

#include <heddle/profiling.h>

#include "nvtx.h"
#include "profile.h"
#include "spans.h"
#include "state.h"

// Deeper regions count as part of the last one that fits.
enum { MOST_NESTED = 32 };

static _Thread_local struct {
    uint64_t depth;
    struct {
        struct entry *entry; // NULL unless it is measured
        int64_t start;
    } open[MOST_NESTED];
} stack;

static _Atomic uint64_t stray_ends;

struct entry *current_region(void) {
    return stack.depth ? stack.open[(stack.depth < MOST_NESTED ? stack.depth : MOST_NESTED) - 1].entry : NULL;
}

// A wrong setting is left for the first call that can fail.
void hd_region_begin(const char *name) {
    if (!start_profile(NULL) || !profile_is_on) return;
    int users_errno = errno;
    struct entry *entry = NULL;
    if (stack.depth < MOST_NESTED && profile_measures && enter_profile()) {
        entry = find_entry((struct entry_key){.kind = ENTRY_REGION, .name = name, .outer = current_region()});
        leave_profile();
    }
    push_nvtx_range(name ? name : "");
    if (stack.depth < MOST_NESTED) {
        stack.open[stack.depth].entry = entry;
        stack.open[stack.depth].start = profile_clock();
    }
    stack.depth++;
    errno = users_errno;
}

void hd_region_end(void) {
    if (!start_profile(NULL) || !profile_is_on) return;
    if (!stack.depth) {
        stray_ends++;
        return;
    }
    int users_errno = errno;
    int64_t now = profile_clock();
    pop_nvtx_range();
    if (--stack.depth < MOST_NESTED && stack.open[stack.depth].entry && enter_profile()) {
        add_host_span(stack.open[stack.depth].entry, stack.open[stack.depth].start, now);
        leave_profile();
    }
    errno = users_errno;
}

// The tool may have shut down by now, so it is not told.
void close_open_regions(void) {
    if (!enter_profile()) return;
    int64_t now = profile_clock();
    for (uint64_t k = stack.depth < MOST_NESTED ? stack.depth : MOST_NESTED; k--;)
        if (stack.open[k].entry) add_host_span(stack.open[k].entry, stack.open[k].start, now);
    leave_profile();
}

void restart_regions(void) {
    for (int k = 0; k < MOST_NESTED; k++) stack.open[k].start = profile_clock();
    stray_ends = 0;
}

uint64_t stray_region_ends(void) { return stray_ends; }
