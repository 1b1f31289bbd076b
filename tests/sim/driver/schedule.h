// Work is put off until something waits for it. Functions that wait let go of the driver's lock meanwhile.
#pragma once

#include "context.h"

// It is never freed, since events and other streams' work refer to it.
struct stream {
    struct context *context;
    bool is_blocking;   // it orders with the legacy stream
    GPtrArray *pending; // of struct work, oldest first
    long finished;      // how much work came before that
    bool is_running;
    unsigned queries;
    double clock_ms; // when its finished work would have ended, had none been put off
};

// The point in a stream where its first `count` pieces of work have finished. All zeros is a point long past.
struct mark {
    struct stream *stream;
    long count;
};

struct work {
    // Gives a fault of the context. It may let go of the lock. It is skipped after a fault, and may be NULL.
    CUresult (*run)(struct stream *stream, void *data);
    GDestroyNotify release; // of `data`, or NULL
    void *data;
    bool may_block;    // on the program itself, so a query must not wait for it
    struct mark after; // something more to wait for

    GArray *prerequisites; // of struct mark
    double submitted_ms;
};

struct stream *new_stream(struct context *context, bool is_blocking);

// Gives the end of the work. It waits if the stream is full.
struct mark submit(struct stream *stream, struct work work);

static inline struct mark end_of(struct stream *stream) {
    return (struct mark){stream, stream->finished + stream->pending->len};
}

static inline bool is_reached(struct mark mark) { return !mark.stream || mark.stream->finished >= mark.count; }

// These give the context's fault, if it has one.
CUresult wait_for_mark(struct mark mark);
CUresult wait_for_stream(struct stream *stream);
CUresult wait_for_context(struct context *context);

// The same, or CUDA_ERROR_NOT_READY.
CUresult query_mark(struct mark mark);
CUresult query_stream(struct stream *stream);
