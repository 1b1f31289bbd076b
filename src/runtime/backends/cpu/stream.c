// A ticket lock. A mutex is not fair, so a thread that launches in a loop would keep another's hd_wait out for ever.
#include "stream.h"

#include "handover.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the futex is the low half of `tickets`");

static const uint64_t one_ticket = (uint64_t)1 << 32;

// A few microseconds: about what going to sleep would cost.
enum { SPINS = 100 };

static struct stream unordered;

struct stream *host_unordered_stream(void) { return &unordered; }

static void acquire(struct stream *stream) {
    uint64_t tickets = atomic_fetch_add(&stream->tickets, one_ticket);
    uint32_t mine = (uint32_t)(tickets >> 32), served = (uint32_t)tickets;
    for (int spins = SPINS; served != mine; served = (uint32_t)stream->tickets) {
        if (spins && mine - served == 1) {
            spins--;
            spin_pause();
        } else futex_wait_as(&stream->tickets, served, mine);
    }
    take_over(stream);
}

// One atomic step both serves the next ticket and tells whether it is held: after it, the stream may be freed.
static void release(struct stream *stream) {
    uint32_t next = (uint32_t)atomic_load_explicit(&stream->tickets, memory_order_relaxed) + 1;
    uint64_t step_without_carry = next ? 1 : 1 - one_ticket;
    hand_over(stream);
    if (atomic_fetch_add(&stream->tickets, step_without_carry) >> 32 != next) futex_wake_only(&stream->tickets, next);
}

struct caller *begin_turn(struct stream *stream, struct problem *problem) {
    struct caller *caller = begin_work(problem);
    if (caller && stream != &unordered) acquire(stream);
    return caller;
}

void end_turn(struct stream *stream, struct caller *caller) {
    end_work(caller);
    if (stream != &unordered) release(stream);
}

void drain_stream(struct stream *stream) {
    uint64_t tickets = stream->tickets;
    take_over(stream);
    if (tickets >> 32 == (uint32_t)tickets) return;
    acquire(stream);
    release(stream);
}
