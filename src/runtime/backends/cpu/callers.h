// The program's own threads, as far as they run work: their scratch memory, and whether they have work in flight.
#pragma once

#include "../../backend.h"
#include "buffer.h"
#include "system.h"

struct caller {
    OWN_LINE _Atomic uint64_t busy_since; // the first mark that covers its work in flight, or 0
    struct buffer scratch;
    struct buffer results; // of a reduction's pieces
    atomic_bool taken;
    struct caller *next;
};

// Notes that this thread has work in flight. NULL if the host is out of memory.
struct caller *begin_work(struct problem *problem);
void end_work(struct caller *caller);

// As in struct backend.
uint64_t cpu_mark_work(hd_device *device);
uint64_t cpu_finished_work(hd_device *device, bool wait);

// In the child of a fork.
void forget_other_callers(void);
