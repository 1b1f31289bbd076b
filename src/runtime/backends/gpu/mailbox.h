// Memory in which kernels leave something for the host. It is pinned, and where kernels cannot share that with the
// host, they work on a twin in device memory that is copied to and fro. All but drop_mailbox need a visit to the GPU.
#pragma once

#include "stream.h"

// Makes it hold at least `bytes`. Its contents may be lost.
bool reserve_mailbox(struct gpu *gpu, struct mailbox *mailbox, size_t bytes, struct problem *problem);
void drop_mailbox(struct mailbox *mailbox);

static inline void *end_for_kernels(const struct mailbox *mailbox) {
    return mailbox->twin.start ? mailbox->twin.start : mailbox->on_host.start;
}

// If there is a twin, these queue a copy of the first `bytes` to it, or from it.
bool send_mailbox(struct stream *stream, const struct mailbox *mailbox, size_t bytes, struct problem *problem);
bool fetch_mailbox(struct stream *stream, const struct mailbox *mailbox, size_t bytes, struct problem *problem);
