#include "peaks.h"

#include <stdlib.h>

#include "profile.h"
#include "state.h"
#include "trace.h"

const char *const space_names[] = {
    [HD_HOST] = "host", [HD_DEVICE] = "device", [HD_UNIFIED] = "unified", [HD_PINNED] = "pinned"};

static struct holding *holdings;

const struct holding *first_holding(void) { return holdings; }

static struct holding *holding_of(const hd_device *device, hd_space space) {
    struct holding **link = &holdings;
    while (*link && ((*link)->device != device || (*link)->space != space)) link = &(*link)->next;
    if (!*link && (*link = malloc(sizeof **link))) **link = (struct holding){.device = device, .space = space};
    return *link;
}

void profile_memory(const hd_device *device, hd_space space, ptrdiff_t change) {
    if (!profile_measures || !enter_profile()) return;
    struct holding *holding = holding_of(device, space);
    if (holding) {
        holding->bytes += (size_t)change;
        holding->allocations += change > 0;
        if (holding->bytes > holding->peak_bytes) holding->peak_bytes = holding->bytes;
        trace_memory(device, space_names[space], holding->bytes);
    }
    leave_profile();
}

void restart_peaks(void) {
    for (struct holding *holding = holdings; holding; holding = holding->next) {
        holding->peak_bytes = holding->bytes;
        holding->allocations = 0;
    }
}
