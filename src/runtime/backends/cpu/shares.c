#include "shares.h"

#include "cores.h"
#include "handover.h"

// Chunks shrink towards the end of a share, so that threads finish together. The cap keeps one chunk from holding most
// of an uneven job.
enum { CHUNK_FRACTION = 3, MAX_CHUNK_PIECES = 16 };

static struct share {
    OWN_LINE _Atomic uint64_t pieces; // the end in the high half, the first in the low half
    struct job *job;
} shares[MAX_THREADS];

static uint64_t pack(uint64_t first, uint64_t last) { return last << 32 | first; }

void deal_shares(struct job *job, uint32_t first) {
    uint32_t count = (uint32_t)job->share_count, each = (job->piece_count - first) / count;
    uint32_t extra = (job->piece_count - first) % count;
    hand_over(job);
    for (uint32_t k = 0; k < count; k++) {
        uint32_t last = first + each + (k < extra);
        shares[k].job = job;
        atomic_store_explicit(&shares[k].pieces, pack(first, last), memory_order_release);
        first = last;
    }
}

uint32_t chunk_size(uint32_t remaining) {
    uint32_t size = (remaining + CHUNK_FRACTION - 1) / CHUNK_FRACTION;
    return size < MAX_CHUNK_PIECES ? size : MAX_CHUNK_PIECES;
}

// If a new job has put the same numbers there meanwhile, the chunk is rightly one of the new job.
bool take_chunk(int share, bool from_front, struct chunk *chunk) {
    _Atomic uint64_t *word = &shares[share].pieces;
    uint64_t pieces = atomic_load_explicit(word, memory_order_relaxed), rest;
    do {
        uint32_t first = (uint32_t)pieces, last = (uint32_t)(pieces >> 32);
        if (first == last) return false;
        uint32_t size = chunk_size(last - first);
        chunk->first = from_front ? first : last - size;
        chunk->last = chunk->first + size;
        rest = from_front ? pack(chunk->last, last) : pack(first, chunk->first);
    } while (!atomic_compare_exchange_weak(word, &pieces, rest));
    chunk->job = shares[share].job;
    return true;
}

uint32_t run_chunk(struct chunk chunk, struct buffer *scratch) {
    struct job *job = chunk.job;
    int64_t first = (int64_t)chunk.first << job->piece_shift;
    int64_t last = chunk.last == job->piece_count ? job->item_count : (int64_t)chunk.last << job->piece_shift;
    take_over(job);
    if (!atomic_load_explicit(&job->stopped, memory_order_relaxed)) job->run(job, scratch, first, last);
    hand_over(job);
    return chunk.last - chunk.first;
}

bool any_piece_left(int share_count) {
    for (int k = 0; k < share_count; k++) {
        uint64_t pieces = shares[k].pieces;
        if (pieces >> 32 != (uint32_t)pieces) return true;
    }
    return false;
}

void clear_shares(int share_count) {
    for (int k = 0; k < share_count; k++) shares[k].pieces = 0;
}
