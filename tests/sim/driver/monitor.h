// Counters, the log and injected failures. All but start_monitor need the driver's lock.
#pragma once

#include "call.h"

void start_monitor(void);

// Counts and logs a call, and gives the error that it has been ordered to fail with, if any.
CUresult note_call(const char *function);
void add_to_count(const char *name, long amount);

// Explains, in the log, an error that real hardware would give too.
G_GNUC_PRINTF(1, 2) void explain(const char *format, ...);

// Describes, on stderr, what real hardware would leave undefined.
G_GNUC_PRINTF(1, 2) void complain(const char *format, ...);
