// A failed assert or an abort in a kernel is an error with its text, place and index.
#include <assert.h>

#include "child.h"
#include "device.h"
#include "handler.h"

enum { ASSERT_LINE = __LINE__ + 1 };
static void require_other(long value, long forbidden) { assert(value != forbidden); }

static void fail_at(long forbidden) {
    hd_for(i, 500, 1000) require_other(i, forbidden);
}

static void fail_and_wait(void) {
    fail_at(777);
    hd_wait();
    printf("went on");
}

static void fail_and_never_wait(void) { fail_at(777); }

static void the_default_handler_ends_the_process(void (*scenario)(void)) {
    char place[sizeof __FILE__ + 40];
    snprintf(place, sizeof place, "heddle: %s:%d: ", __FILE__, ASSERT_LINE);
    struct outcome outcome = run_in_child(scenario);
    CHECK(WIFEXITED(outcome.status) && WEXITSTATUS(outcome.status) != 0);
    CHECK_CONTAINS(outcome.errors, place);
    CHECK_CONTAINS(outcome.errors, "value != forbidden");
    CHECK_CONTAINS(outcome.errors, "777");
    CHECK_EQUAL(strlen(outcome.output), 0);
}

static void a_handler_may_return(void) {
    struct caught caught;
    catch_errors(&caught);
    // Only the lanes past the ends of the range would fail.
    fail_at(499);
    fail_at(1000);
    WAIT();
    CHECK_EQUAL(caught.count, 0);

    fail_at(999);
    CHECK_CAUGHT(caught, ASSERT_LINE, "value != forbidden");
    CHECK_CONTAINS(caught.message, "999");
    CHECK_EQUAL(caught.count, 1);
}

static void a_nest_gives_every_index(void) {
    struct caught caught;
    catch_errors(&caught);
    hd_for(j, 400, 420)
        hd_for(i, 600, 700, 3) require_other(j * 1000 + i, 411633);
    CHECK_CAUGHT(caught, ASSERT_LINE, "411");
    CHECK_CONTAINS(caught.message, "633");
}

static void no_thread_hangs_at_a_barrier(void) {
    struct caught caught;
    catch_errors(&caught);
    hd_launch(200, 256) {
        hd_barrier();
        require_other(hd_global_idx().x, 123 * 256 + 217);
        hd_barrier();
    }
    CHECK_CAUGHT(caught, ASSERT_LINE, "123");
    CHECK_CONTAINS(caught.message, "217");
}

// The assert guards a null pointer, and fails in many threads at once.
static void a_failed_thread_goes_no_further(void) {
    int **pointers = ZEROED(int *, 10000), *cells = ZEROED(int, 10000);
    for (int k = 0; k < 10000; k += 2) pointers[k] = &cells[k];
    struct caught caught;
    catch_errors(&caught);
    long total = 5;
    int line = __LINE__ + 2;
    hd_reduce(+, total) hd_for(i, 10000) {
        assert(pointers[i] && "100% of them");
        total += ++*pointers[i];
    }
    CHECK_CAUGHT(caught, line, "\"100% of them\"");
    CHECK_EQUAL(caught.count, 1);
    CHECK_EQUAL(total, 5);
    hd_free(pointers);
    hd_free(cells);
}

static void abort_is_an_error_too(void) {
    struct caught caught;
    catch_errors(&caught);
    int line = __LINE__ + 2;
    hd_for(i, 1000) {
        if (i == 654) abort();
    }
    CHECK_CAUGHT(caught, line, "abort");
    CHECK_CONTAINS(caught.message, "654");
}

static void a_failed_eval_gives_zero(long forbidden) {
    struct caught caught;
    catch_errors(&caught);
    for (long value = forbidden; value <= forbidden + 1; value++)
        CHECK_EQUAL(hd_eval(require_other(value, forbidden), value), value == forbidden ? 0 : value);
    CHECK_CAUGHT(caught, ASSERT_LINE, "value != forbidden");
}

int main(void) {
    the_default_handler_ends_the_process(fail_and_wait);
    the_default_handler_ends_the_process(fail_and_never_wait);
    a_handler_may_return();
    a_nest_gives_every_index();
    no_thread_hangs_at_a_barrier();
    a_failed_thread_goes_no_further();
    abort_is_an_error_too();
    a_failed_eval_gives_zero(8);
    return verdict();
}
