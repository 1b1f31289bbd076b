// The runtime's locks, which fork() leaves usable.
#pragma once

// In the order in which they may be nested.
enum lock {
    LOCK_STATE,   // the handler, the modules, and the lists of devices and queues
    LOCK_MEMORY,  // every pool and the index of regions
    LOCK_PROFILE, // all that the profiler keeps
    LOCK_COUNT
};

void lock(enum lock which);
void unlock(enum lock which);
