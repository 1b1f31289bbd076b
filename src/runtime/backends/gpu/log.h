// The host's end of printf. A stream's log is a mailbox, so it can be read even after a fault.
#pragma once

#include "stream.h"

// Before a kernel that prints. Needs a visit to the GPU and the stream's lock.
bool prepare_log(struct stream *stream, struct hd_gpu_log *for_kernels, struct problem *problem);
// After that kernel, likewise. If the log has a twin, waits for the kernel and prints its records.
bool fetch_log(struct stream *stream, struct problem *problem);
void free_log(struct log *log);

// Prints the whole records of every log. Kernels may be running.
void print_logs(void);

// These need the stream's lock.
bool has_records(const struct stream *stream);
// Prints and empties the log of a stream whose kernels have ended. Fails if a record was lost or refused.
bool empty_log(struct stream *stream, struct problem *problem);
