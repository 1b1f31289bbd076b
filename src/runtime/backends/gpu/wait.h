// Waits for a stream, and collects what its kernels have left for the host.
#pragma once

#include "stream.h"

enum outcome {
    ALL_WELL,
    KERNEL_FAILED, // but the work is done, and the stream can go on
    WORK_LOST,
};

// Fills in `problem` unless all is well. Needs the stream's lock not to be held, as does the next.
enum outcome finish_stream(struct stream *stream, struct problem *problem);

// After a call that could not queue its work. If that was for a fault, collects what came before it. Gives false.
bool abandon_work(struct stream *stream, struct problem *problem);
