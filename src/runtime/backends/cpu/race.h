// Chooses between a kernel's vector and scalar code by timing both on neighbouring parts of a launch. Which is faster
// depends on the processor's gathers and on the data, and both give the same bits.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// What a kernel remembers between launches, in RACE_WORDS words that are zero at first. A race may span launches.
struct race {
    int64_t next_start;  // nanoseconds
    float rate;          // of the first sample of a pair, in nanoseconds a unit
    float spent;         // nanoseconds
    uint8_t samples;     // taken so far
    int8_t lead;         // of the scalar code, in votes
    uint8_t slice_shift; // a sample is to have this power of two of units
    uint8_t size_shift;  // the magnitude of the launch that was last judged
    bool prefers_scalar;
};
enum { RACE_WORDS = sizeof(struct race) / sizeof(uint64_t) };

// Threads that launch one kernel at once may mix their races up, which costs only time.
struct race load_race(const uint64_t *words);
void store_race(const struct race *race, uint64_t *words);

// Whether a launch of so many units is to take samples.
bool begin_race(struct race *race, int64_t units, int64_t now);

// Vector, scalar, scalar, vector, and so on: work that grows along the range favours neither.
static inline bool next_sample_is_scalar(const struct race *race) { return (race->samples + 1) & 2; }

struct sample {
    int64_t units, start, end;
};

// Gives whether the race goes on. One shorter than `least_time` counts only if it could not have been longer.
bool record_sample(struct race *race, struct sample sample, int64_t least_time);
