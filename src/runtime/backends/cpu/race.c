#include "race.h"

#include <stdlib.h>
#include <string.h>

#include "system.h"

// A page fault or an interrupt spoils any one sample, so pairs of them vote.
enum {
    WINNING_LEAD = 6,
    CLEAR_FACTOR = 2, // a win by this much has two votes
    MOST_SAMPLES = 64,
    REST_FACTOR = 200, // so that racing takes at most 0.5% of the time
    LEAST_REST = 10 * MILLISECOND,
};

struct race load_race(const uint64_t *words) {
    uint64_t copy[RACE_WORDS];
    for (int k = 0; k < RACE_WORDS; k++) copy[k] = __atomic_load_n(&words[k], __ATOMIC_RELAXED);
    struct race race;
    memcpy(&race, copy, sizeof race);
    return race;
}

void store_race(const struct race *race, uint64_t *words) {
    uint64_t copy[RACE_WORDS];
    memcpy(copy, race, sizeof copy);
    for (int k = 0; k < RACE_WORDS; k++) __atomic_store_n(&words[k], copy[k], __ATOMIC_RELAXED);
}

bool begin_race(struct race *race, int64_t units, int64_t now) {
    uint8_t size_shift = (uint8_t)(63 - __builtin_clzll((uint64_t)units));
    // A small launch says little about a large one.
    if (now < race->next_start && size_shift <= race->size_shift + 1) return false;
    race->next_start = 0;
    race->size_shift = size_shift;
    return true;
}

static bool end_race(struct race *race, int64_t now) {
    int64_t rest = (int64_t)race->spent * REST_FACTOR;
    *race = (struct race){.next_start = now + (rest > LEAST_REST ? rest : LEAST_REST),
                          .size_shift = race->size_shift,
                          .prefers_scalar = race->lead ? race->lead > 0 : race->prefers_scalar};
    return false;
}

// Scalar code has more branches, which a sample gives no time to learn. Without the allowance, a search of a hash table
// mostly chose vectors, which then took 1.17 times as long.
static int votes_for_scalar(float scalar, float vector) {
    scalar *= 0.8f;
    if (scalar < vector) return scalar * CLEAR_FACTOR < vector ? 2 : 1;
    return vector * CLEAR_FACTOR < scalar ? -2 : -1;
}

bool record_sample(struct race *race, struct sample sample, int64_t least_time) {
    int64_t time = sample.end - sample.start;
    float rate = (float)time / (float)sample.units, other = race->rate;
    bool is_scalar = next_sample_is_scalar(race), is_slice = sample.units == (int64_t)1 << race->slice_shift;
    race->spent += (float)time;
    race->rate = rate;
    if (race->samples++ % 2 == 0) return true;
    if (is_slice && (rate < other ? rate : other) * (float)sample.units < (float)least_time) race->slice_shift++;
    else race->lead = (int8_t)(race->lead + votes_for_scalar(is_scalar ? rate : other, is_scalar ? other : rate));
    return (abs(race->lead) < WINNING_LEAD && race->samples < MOST_SAMPLES) || end_race(race, sample.end);
}
