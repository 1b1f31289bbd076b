// The events of a trace, in Chrome's Trace Event Format. Without a trace, adding one does nothing. All but the start
// and the finish need LOCK_PROFILE.
#pragma once

#include "entries.h"
#include "trace_file.h"

enum { THREADS_OWN_ROW = 0 };

bool start_trace(const char *setting, size_t length, bool is_child, struct problem *problem);
// Says on stderr where the trace is, and what it lacks.
void finish_trace(void);
// In the child of a fork, which gets a file of its own if it comes to need one.
void leave_trace_to_parent(void);

// A row for that queue of a device.
int new_trace_row(const hd_device *device, int queue_number);
void trace_span(const struct entry *entry, int row, int64_t start, int64_t end, size_t bytes);
void trace_memory(const hd_device *device, const char *space, size_t bytes);
