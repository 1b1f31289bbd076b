// A failed assert spoils only its own kernel, though it comes to light later.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#include "cuda_test.h"

enum { N = 2000, SUM = N * (N - 1) / 2, UNTOUCHED = -1, THREADS = 4, ROUNDS = 12 };

enum { LATE_LINE = __LINE__ + 2 };
static void fail_later(long forbidden) {
    hd_for(i, 100) assert(i != forbidden);
}

enum { SUM_LINE = __LINE__ + 4 };
static long sum_unless(long forbidden) {
    long total = UNTOUCHED;
    hd_reduce(+, total) hd_for(i, N) {
        assert(i != forbidden);
        total += i;
    }
    return total == UNTOUCHED ? UNTOUCHED : total - UNTOUCHED;
}

static void a_result_survives_an_earlier_failure(void) {
    struct caught caught;
    catch_errors(&caught);
    fail_later(42);
    CHECK_EQUAL(sum_unless(-1), SUM);
    CHECK_CAUGHT(caught, LATE_LINE, "index 42");

    catch_errors(&caught);
    fail_later(43);
    CHECK_EQUAL(sum_unless(7), UNTOUCHED);
    CHECK_CAUGHT(caught, LATE_LINE, "index 43");
}

static void a_reduction_works_after_one_that_failed(void) {
    struct caught caught;
    for (long forbidden = 0; forbidden < N; forbidden += 700) {
        catch_errors(&caught);
        CHECK_EQUAL(sum_unless(forbidden), UNTOUCHED);
        CHECK_CAUGHT(caught, SUM_LINE, "i != forbidden");
        CHECK_EQUAL(sum_unless(-1), SUM);
    }
}

static void a_copy_to_the_host_brings_it_to_light(void) {
    struct caught caught;
    catch_errors(&caught);
    int *p = hd_new(int, 1), value = 1;
    hd_memset(p, 0, sizeof *p);
    fail_later(44);
    hd_copy(&value, p, 1);
    CHECK(caught.count == 1 && value == 0);
    CHECK_CAUGHT(caught, LATE_LINE, "index 44");
    hd_free(p);
}

static void it_stays_in_its_queue(void) {
    struct caught caught;
    catch_errors(&caught);
    hd_queue *own = hd_queue_new(hd_current_device()), *before = hd_use_queue(own);
    fail_later(45);
    hd_use_queue(before);
    CHECK_EQUAL(sum_unless(-1), SUM);
    WAIT();
    hd_use_queue(own);
    CHECK_CAUGHT(caught, LATE_LINE, "index 45");
    hd_queue_free(own);
}

static atomic_long errors, right;

static void count_error(const hd_error *error, void *context) { errors += error->line == SUM_LINE && !context; }

static void *sum_in_turns(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
        fail_later(-1);
        right += round % 2 ? sum_unless(round) == UNTOUCHED : sum_unless(-1) == SUM;
        hd_wait();
    }
    return unused;
}

static void threads_that_share_a_queue_get_their_own_results(void) {
    hd_set_error_handler(count_error, NULL);
    pthread_t threads[THREADS];
    for (int k = 0; k < THREADS; k++) CHECK_EQUAL(pthread_create(&threads[k], NULL, sum_in_turns, NULL), 0);
    for (int k = 0; k < THREADS; k++) pthread_join(threads[k], NULL);
    CHECK_EQUAL(right, THREADS * ROUNDS);
    CHECK_EQUAL(errors, THREADS * ROUNDS / 2);
}

int main(void) {
    a_result_survives_an_earlier_failure();
    a_reduction_works_after_one_that_failed();
    a_copy_to_the_host_brings_it_to_light();
    it_stays_in_its_queue();
    threads_that_share_a_queue_get_their_own_results();
    return verdict();
}
