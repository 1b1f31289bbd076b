// The pieces of the current job that no thread has taken: one run of them for each thread, so that a thread gets the
// same part of an array in every launch. Its owner takes from the front, and threads that have run out from the back.
//
// A thread looks at a job only after it has taken pieces of it, and the job cannot end before those are done. So a job
// never waits for a thread that holds none, however late or long descheduled that thread is.
#pragma once

#include "job.h"

// Pieces [first, last) of `job`.
struct chunk {
    struct job *job;
    uint32_t first, last;
};

// Deals the pieces from `first` on into the job's shares, which are all empty.
void deal_shares(struct job *job, uint32_t first);

// Gives false if the share is empty.
bool take_chunk(int share, bool from_front, struct chunk *chunk);

// How many of `remaining` pieces to take at once.
uint32_t chunk_size(uint32_t remaining);

// Gives the number of its pieces.
uint32_t run_chunk(struct chunk chunk, struct buffer *scratch);

bool any_piece_left(int share_count);
void clear_shares(int share_count);
