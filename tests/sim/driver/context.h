#pragma once

#include "call.h"

// Its address is its handle. It is never freed, so that a stale handle can be told.
struct context {
    CUdevice device;
    bool is_active;
    int retains;    // of a primary context
    CUresult fault; // sticky
    struct stream *legacy_stream;
    GHashTable *thread_streams;
};

// The top of the calling thread's stack, or NULL.
struct context *current_context(void);

// Whether work can be given to it. It may be any pointer.
CUresult context_status(const struct context *context);

bool is_sticky(CUresult error);

// The first fault stays, and the context's remaining work is dropped.
static inline void fail_context(struct context *context, CUresult fault) {
    if (!context->fault) context->fault = fault;
}
