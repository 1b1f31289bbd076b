// The choice between vector and scalar code, on a clock that the test keeps.
#include "../../src/runtime/backends/cpu/race.h"
#include "harness.h"

enum { LEAST_TIME = 2000, UNITS = 1 << 20 };

struct course {
    int64_t vector, scalar; // nanoseconds a unit
    int64_t units;
    int64_t interrupted; // the number of a sample that takes a millisecond longer, counted from 1
    int64_t now, scalar_units;
};

static bool scalar_wins(struct race *race, struct course *course) {
    bool goes_on = begin_race(race, course->units, course->now);
    for (int64_t number = 1; goes_on; number++) {
        int64_t units = (int64_t)1 << race->slice_shift, start = course->now;
        if (next_sample_is_scalar(race)) course->scalar_units += units;
        course->now += units * (next_sample_is_scalar(race) ? course->scalar : course->vector);
        if (number == course->interrupted) course->now += 1000000;
        goes_on = record_sample(race, (struct sample){units, start, course->now}, LEAST_TIME);
    }
    return race->prefers_scalar;
}

TEST(race_finds_the_faster_code_whichever_sample_is_spoilt) {
    for (int64_t interrupted = 0; interrupted < 30; interrupted++) {
        assert_true(scalar_wins(&(struct race){0}, &(struct course){11, 10, UNITS, interrupted, 0, 0}));
        assert_false(scalar_wins(&(struct race){0}, &(struct course){10, 14, UNITS, interrupted, 0, 0}));
    }
}

TEST(race_spends_little_on_slow_code) {
    struct course course = {1000000, 8000000, 1000, 0, 0, 0};
    assert_false(scalar_wins(&(struct race){0}, &course));
    assert_int_equal(course.scalar_units, 3);
}

TEST(race_is_run_again_after_a_rest_or_for_a_larger_launch) {
    struct race race = {0};
    struct course course = {30, 10, UNITS, 0, 0, 0};
    assert_true(scalar_wins(&race, &course));
    course.vector = 3;
    assert_true(scalar_wins(&race, &course));
    course.units *= 8;
    assert_false(scalar_wins(&race, &course));
    course.vector = 30;
    assert_false(scalar_wins(&race, &course));
    course.now += 1000000000;
    assert_true(scalar_wins(&race, &course));
}
