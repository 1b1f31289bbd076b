// A CPU queue. The thread that submits work runs it, so a queue is only the order in which threads take their turns.
#pragma once

#include "callers.h"

struct stream {
    _Atomic uint64_t tickets; // the next to hand out in the high half, the one being served in the low half
};

// Begins work in flight and waits for the stream's earlier work. NULL if the host is out of memory.
struct caller *begin_turn(struct stream *stream, struct problem *problem);
void end_turn(struct stream *stream, struct caller *caller);

// Waits for the work now in the stream.
void drain_stream(struct stream *stream);
