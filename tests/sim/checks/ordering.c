// What runs when.
#include "fixtures.h"

TEST(a_wait_runs_only_what_it_depends_on) {
    use_gpu(0);
    CUstream a = new_stream(0), b = new_stream(0);
    unsigned *words = pinned_zeros(3);
    put(a, &words[0], 1);
    CUevent event = recorded_event(a);
    put(a, &words[1], 2);
    put(b, &words[2], 3);
    FAILS(cuEventQuery(event), NOT_READY);
    assert_int_equal(words[0], 0);
    OK(cuEventSynchronize(event));
    assert_memory_equal(words, ((unsigned[]){1, 0, 0}), 12);
    OK(cuStreamSynchronize(b));
    assert_memory_equal(words, ((unsigned[]){1, 0, 3}), 12);
    OK(cuStreamDestroy_v2(a));
    FAILS(cuStreamSynchronize(a), INVALID_HANDLE);
    OK(cuCtxSynchronize());
    assert_int_equal(words[1], 2);
    assert_int_equal(heddle_sim_count("waits"), 3);
}

TEST(a_stream_waits_for_an_event_as_it_was_at_the_call) {
    use_gpu(1);
    CUstream producer = new_stream(0);
    unsigned *word = pinned_zeros(1);
    put(producer, word, 1);
    CUevent event = recorded_event(producer);
    use_gpu(0);
    CUstream consumer = new_stream(0);
    FAILS(cuEventRecord(event, consumer), INVALID_HANDLE);
    OK(cuStreamWaitEvent(consumer, event, 0));
    put(producer, word, 2);
    OK(cuEventRecord(event, producer));
    OK(cuEventDestroy_v2(event));
    OK(cuStreamSynchronize(consumer));
    assert_int_equal(*word, 1);
}

TEST(only_blocking_streams_order_with_the_legacy_stream) {
    use_gpu(0);
    CUstream streams[] = {new_stream(0), CU_STREAM_PER_THREAD, new_stream(CU_STREAM_NON_BLOCKING)};
    for (int k = 0; k < 3; k++) {
        unsigned *words = pinned_zeros(2);
        put(streams[k], &words[0], 1);
        OK(cuEventSynchronize(recorded_event(NULL)));
        assert_int_equal(words[0], k < 2);
        put(CU_STREAM_LEGACY, &words[1], 1);
        OK(cuEventSynchronize(recorded_event(streams[k])));
        assert_int_equal(words[1], k < 2);
    }
}

static void *wait_for_own_stream(void *unused) {
    use_gpu(0);
    OK(cuStreamSynchronize(CU_STREAM_PER_THREAD));
    return unused;
}

TEST(each_thread_has_a_stream) {
    use_gpu(0);
    unsigned *word = pinned_zeros(1);
    put(CU_STREAM_PER_THREAD, word, 1);
    pthread_join(start_thread(wait_for_own_stream, NULL), NULL);
    assert_int_equal(*word, 0);
    wait_for_own_stream(NULL);
    assert_int_equal(*word, 1);
}

// The exit status has a bit for the winner of each race.
static void race(void) {
    use_gpu(0);
    CUstream streams[] = {new_stream(0), new_stream(0)};
    unsigned *word = pinned_zeros(1);
    int winners = 0;
    for (int round = 0; round < 7; round++) {
        for (int k = 0; k < 2; k++) put(streams[k], word, k);
        OK(cuCtxSynchronize());
        winners = winners * 2 + (int)*word;
    }
    exit(winners);
}

TEST(the_seed_orders_independent_streams) {
    int first = in_child(race).status;
    assert_in_range(first, 1, 126);
    assert_int_equal(in_child(race).status, first);
    set("SEED", " 2 ");
    assert_int_not_equal(in_child(race).status, first);
}

TEST(polling_gets_there_and_the_backlog_is_bounded) {
    use_gpu(0);
    unsigned *word = pinned_zeros(1);
    for (unsigned k = 1; k <= 1030; k++) put(NULL, word, k);
    assert_int_equal(*word, 6);
    while (cuStreamQuery(NULL) == CUDA_ERROR_NOT_READY) continue;
    assert_int_equal(*word, 1030);
}

static void count_up(void *counter) {
    FAILS(cuCtxSynchronize(), NOT_PERMITTED);
    ++*(atomic_int *)counter;
}

TEST(work_runs_in_the_end_without_a_wait) {
    set("PATIENCE_MS", "1");
    use_gpu(0);
    atomic_int counter = 0;
    for (int round = 1; round <= 3; round++) {
        OK(cuLaunchHostFunc(NULL, count_up, &counter));
        await_count(&counter, round);
    }
}

TEST(eager_work_runs_at_once) {
    set("EAGER", "1");
    use_gpu(0);
    unsigned *word = pinned_zeros(1);
    put(NULL, word, 1);
    assert_int_equal(*word, 1);
}

static void hold(void *stage) {
    ++*(atomic_int *)stage;
    await_count(stage, 2);
}

TEST(a_host_function_that_blocks_holds_up_only_its_stream) {
    use_gpu(0);
    CUstream held = new_stream(0), other = new_stream(0);
    unsigned *words = pinned_zeros(2);
    atomic_int stage = 0;
    OK(cuLaunchHostFunc(held, hold, &stage));
    put(held, &words[0], 1);
    while (!stage) FAILS(cuStreamQuery(held), NOT_READY);
    put(other, &words[1], 1);
    OK(cuStreamSynchronize(other));
    assert_true(!words[0] && words[1]);
    stage++;
    OK(cuStreamSynchronize(held));
    assert_true(words[0]);
}

static void *churn(void *unused) {
    use_gpu(0);
    CUstream stream = new_stream(0);
    atomic_int counter = 0;
    for (int round = 1; round <= 100; round++) {
        CUdeviceptr word = device_words(1);
        OK(cuLaunchHostFunc(stream, count_up, &counter));
        OK(cuMemsetD32Async(word, round, 1, stream));
        assert_int_equal(word_at(word), round);
        assert_int_equal(counter, round);
        OK(cuMemFree_v2(word));
    }
    return unused;
}

TEST(threads_share_the_driver) {
    pthread_t threads[4];
    for (int k = 0; k < 4; k++) threads[k] = start_thread(churn, NULL);
    for (int k = 0; k < 4; k++) pthread_join(threads[k], NULL);
}

TEST(events_tell_the_time_as_if_nothing_were_put_off) {
    use_gpu(0);
    CUevent start = recorded_event(NULL), untimed, unrecorded;
    pause_ms(5);
    CUevent end = recorded_event(NULL);
    float milliseconds;
    FAILS(cuEventElapsedTime(&milliseconds, start, end), NOT_READY);
    OK(cuEventCreate(&unrecorded, 0));
    OK(cuEventQuery(unrecorded));
    OK(cuEventCreate(&untimed, CU_EVENT_DISABLE_TIMING));
    OK(cuEventRecord(untimed, NULL));
    OK(cuCtxSynchronize());
    OK(cuEventElapsedTime(&milliseconds, start, end));
    assert_true(milliseconds > 4);
    FAILS(cuEventElapsedTime(&milliseconds, start, untimed), INVALID_HANDLE);
    FAILS(cuEventElapsedTime(&milliseconds, unrecorded, end), INVALID_HANDLE);
}
