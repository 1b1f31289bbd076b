// Habits of GPU programmers that an optimiser made for one thread could break.
#include "device.h"
#include "handler.h"

enum { THREADS = 128 };

// Only the leader has set what is shuffled.
#pragma clang diagnostic ignored "-Wsometimes-uninitialized"
static void a_leader_takes_tickets_for_its_warp(void) {
    int *next = ZEROED(int, 1), *taken = ZEROED(int, THREADS);
    hd_launch(1, THREADS) {
        int first;
        if (hd_lane() == 0) first = hd_atomic_add(next, hd_warp_size());
        first = hd_shfl(first, 0); // NOLINT(clang-analyzer-core.uninitialized.Assign)
        hd_atomic_add(&taken[(first + hd_lane()) % THREADS], 1);
    }
    WAIT();
    CHECK_EQUAL(*next, THREADS);
    for (int t = 0; t < THREADS; t++) CHECK_EQUAL(taken[t], 1);
    hd_free(next);
    hd_free(taken);
}

static int exchange(int *restrict cells, long t) {
    cells[t] = (int)t;
    hd_barrier();
    cells[THREADS - 1 - t] += 1000;
    hd_barrier();
    return cells[t];
}

static void restrict_does_not_pass_a_barrier(void) {
    int *out = ZEROED(int, THREADS);
    hd_launch(1, THREADS) {
        hd_shared int cells[THREADS];
        out[hd_thread_idx().x] = exchange(cells, hd_thread_idx().x);
    }
    WAIT();
    for (int t = 0; t < THREADS; t++) CHECK_EQUAL(out[t], t + 1000);
    hd_free(out);
}

// The threads that leave get there by two paths, and the second also leads to the barrier.
static void threads_finish_before_the_barrier_opens(void) {
    int *leaves = ZEROED(int, THREADS), *out = ZEROED(int, THREADS);
    for (int t = 0; t < THREADS; t++) leaves[t] = t % 4 == 3;
    hd_launch(1, THREADS) {
        hd_shared long cells[THREADS];
        long t = hd_thread_idx().x;
        if (t % 4 == 1 || leaves[t]) {
            cells[t] = t * 3;
            continue;
        }
        hd_barrier();
        out[t] = (int)cells[(t + 33) % THREADS];
    }
    WAIT();
    for (int t = 0; t < THREADS; t += 2) CHECK_EQUAL(out[t], (t + 33) % THREADS * 3);
    hd_free(leaves);
    hd_free(out);
}

hd_shared int turns[THREADS];

// Clang takes the addresses of static variables for constants.
static void shared_buffers_take_turns(int rounds) {
    int *out = ZEROED(int, 4 * THREADS);
    hd_launch(4, THREADS) {
        hd_shared int even[THREADS];
        int *buffers[2] = {even, turns};
        long t = hd_thread_idx().x;
        even[t] = (int)hd_global_idx().x;
        for (int round = 0; round < rounds; round++) {
            hd_barrier();
            buffers[(round + 1) % 2][t] = buffers[round % 2][(t + 1) % THREADS];
        }
        out[hd_global_idx().x] = rounds % 2 ? turns[t] : even[t];
    }
    WAIT();
    for (int k = 0; k < 4 * THREADS; k++) CHECK_EQUAL(out[k], k / THREADS * THREADS + (k + rounds) % THREADS);
    hd_free(out);
}

static void shared_memory_changes_type(void) {
    float *out = ZEROED(float, 8);
    hd_launch(1, 8, 8 * sizeof(int)) {
        float *reals = hd_shared_memory();
        int *integers = hd_shared_memory();
        long t = hd_thread_idx().x;
        reals[t] = (float)t + out[t];
        hd_barrier();
        float first = reals[(t + 3) % 8];
        hd_barrier();
        integers[t] = (int)t * 100;
        hd_barrier();
        out[t] = first + (float)integers[7 - t];
    }
    WAIT();
    for (int t = 0; t < 8; t++) CHECK_EQUAL(out[t], (t + 3) % 8 + (7 - t) * 100);
    hd_free(out);
}

static void different_barriers_are_reported(void) {
    struct caught caught;
    int *out = ZEROED(int, THREADS);
    catch_errors(&caught);
    int line = __LINE__ + 1;
    hd_launch(1, THREADS) {
        if (hd_thread_idx().x < THREADS / 2) hd_barrier(), out[hd_thread_idx().x] = 1;
        else out[hd_thread_idx().x] = 2, hd_barrier();
    }
    CHECK_CAUGHT(caught, line, "different barriers");
    hd_set_error_handler(NULL, NULL);
    hd_free(out);
}

// On a GPU the vote needs the warp's mask, which a block of unknown shape computes before all else.
static void a_private_array_in_a_block_of_any_shape(long rows) {
    long total = 0;
    hd_reduce(+, total) hd_launch(1, hd_dim(8, rows)) {
        long t = hd_thread_idx().y * 8 + hd_thread_idx().x;
        int own[16] = {0};
        own[t % 16] = hd_warp_all(t < 8 * rows);
        total += own[t / 2 % 16];
    }
    CHECK_EQUAL(total, rows == 4 ? 2 : 3);
}

// On a GPU the thread's exit follows the loop at once.
static void a_thread_ends_with_a_loop_of_stores(long rows) {
    enum { WIDTH = 192, WARPS = 4 };
    int *out = ZEROED(int, rows *WIDTH);
    hd_launch(1, WARPS * hd_warp_size()) {
        long row = hd_warp_idx();
        if (row >= rows) continue;
        int lanes = hd_warp_reduce(+, 1);
        for (int c = hd_lane(); c < WIDTH; c += hd_warp_size()) out[row * WIDTH + c] = lanes + c;
    }
    WAIT();
    for (long i = 0; i < rows * WIDTH; i++) CHECK_EQUAL(out[i], hd_warp_size() + i % WIDTH);
    hd_free(out);
}

int main(void) {
    a_leader_takes_tickets_for_its_warp();
    restrict_does_not_pass_a_barrier();
    threads_finish_before_the_barrier_opens();
    shared_memory_changes_type();
    shared_buffers_take_turns(3);
    shared_buffers_take_turns(4);
    if (device_is("cpu")) different_barriers_are_reported();
    for (long rows = 4; rows <= 5; rows++) a_private_array_in_a_block_of_any_shape(rows);
    for (long rows = 2; rows <= 3; rows++) a_thread_ends_with_a_loop_of_stores(rows);
    return verdict();
}
