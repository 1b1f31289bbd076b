// How kernels tell the host of a failure, and find the log.
#pragma once

#include "stream.h"

// Before a launch. Needs a visit to the GPU and the stream's lock.
bool prepare_channel(struct stream *stream, struct channel *channel, bool prints, struct problem *problem);
// After it, likewise. Sees that what the kernel leaves in a mailbox reaches the host.
bool fetch_reports(struct stream *stream, struct channel *channel, const struct launch *launch,
                   struct problem *problem);

// May be asked while kernels run.
bool has_failure(const struct channel *channel);

// Words the failure, and clears it. The channel's kernels have ended. Gives false.
bool take_failure(const struct gpu *gpu, struct channel *channel, struct problem *problem);
