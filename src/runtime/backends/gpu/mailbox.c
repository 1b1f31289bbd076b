#include "mailbox.h"

bool reserve_mailbox(struct gpu *gpu, struct mailbox *mailbox, size_t bytes, struct problem *problem) {
    return reserve_scratch(gpu, &mailbox->on_host, HD_PINNED, bytes, problem) &&
           (!gpu->mailboxes_have_twins || reserve_scratch(gpu, &mailbox->twin, HD_DEVICE, bytes, problem));
}

void drop_mailbox(struct mailbox *mailbox) {
    drop_scratch(&mailbox->on_host);
    drop_scratch(&mailbox->twin);
}

bool send_mailbox(struct stream *stream, const struct mailbox *mailbox, size_t bytes, struct problem *problem) {
    if (!mailbox->twin.start || !bytes) return true;
    return copy_bytes(stream, mailbox->twin.start, mailbox->on_host.start, bytes, problem);
}

bool fetch_mailbox(struct stream *stream, const struct mailbox *mailbox, size_t bytes, struct problem *problem) {
    if (!mailbox->twin.start || !bytes) return true;
    return copy_bytes(stream, mailbox->on_host.start, mailbox->twin.start, bytes, problem);
}
