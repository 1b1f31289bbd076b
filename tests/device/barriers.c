// Barriers split a kernel into phases, with no state lost and no code repeated.
#include <assert.h>

#include "device.h"

enum { BLOCKS = 5, MOST = 1024 };

static void scan_in_a_loop(long threads, long *out) {
    hd_launch(BLOCKS, threads) {
        hd_shared long buffers[2][MOST];
        long t = hd_thread_idx().x, *from = buffers[0], *to = buffers[1];
        from[t] = t + hd_block_idx().x;
        for (long distance = 1; distance < threads; distance *= 2) {
            assert(from != to);
            hd_barrier();
            to[t] = from[t] + (t >= distance ? from[t - distance] : 0);
            long *swapped = from;
            from = to;
            to = swapped;
        }
        out[hd_global_idx().x] = from[t];
    }
    WAIT();
    for (long k = 0; k < BLOCKS * threads; k++) {
        long t = k % threads;
        CHECK_EQUAL(out[k], t * (t + 1) / 2 + (t + 1) * (k / threads));
    }
}

static long from_next_thread(long *cells, long value) {
    long t = hd_thread_idx().x;
    cells[t] = value;
    hd_barrier();
    value = cells[(t + 1) % hd_block_dim().x];
    hd_barrier();
    return value;
}

// The block's threads agree on every condition. The compiler can prove that of `b`, but not of `loaded`.
#define SCHEDULE(ROTATE)                                                                                               \
    if (b % 2) ROTATE(1);                                                                                              \
    else if (loaded == 2) ROTATE(2);                                                                                   \
    for (long round = 0; round < loaded; round++) {                                                                    \
        if (round == 1) continue;                                                                                      \
        for (long inner = 0; inner < b - round; inner++) ROTATE(3);                                                    \
        if (round + loaded > 5) break;                                                                                 \
        ROTATE(4);                                                                                                     \
    }

static void under_conditions_that_the_block_agrees_on(long threads, long *out) {
    for (long k = 0; k < BLOCKS * threads; k++) out[k] = k / threads;
    hd_launch(BLOCKS, threads) {
        hd_shared long cells[MOST];
        long b = hd_block_idx().x, loaded = out[hd_global_idx().x], value = hd_thread_idx().x;
#define ON_DEVICE(mark) value = from_next_thread(cells, value) + (long)(mark) * MOST
        SCHEDULE(ON_DEVICE);
        out[hd_global_idx().x] = value;
    }
    WAIT();
    for (long k = 0; k < BLOCKS * threads; k++) {
        long b = k / threads, loaded = b, source = k % threads, marks = 0;
#define ON_HOST(mark) source++, marks += (mark)
        SCHEDULE(ON_HOST);
        CHECK_EQUAL(out[k], source % threads + marks * MOST);
    }
}

// Threads finish round by round, each after a last write that the others read past the next barrier.
static void finished_threads_are_excused(long threads, long *out) {
    hd_launch(BLOCKS, threads) {
        hd_shared long sums[MOST];
        long t = hd_thread_idx().x, sum = t + 1, alive = threads;
        while (alive > 1) {
            long half = (alive + 1) / 2;
            if (t >= half) {
                sums[t] = sum;
                break;
            }
            hd_barrier();
            if (t + half < alive) sum += sums[t + half];
            alive = half;
        }
        if (t == 0) out[hd_block_idx().x] = sum;
    }
    WAIT();
    for (long b = 0; b < BLOCKS; b++) CHECK_EQUAL(out[b], threads * (threads + 1) / 2);
}

// The barrier waits for the threads on the other branch to finish, although that branch comes later in the source.
static void writes_of_finishing_threads_come_first(long threads, long *out) {
    hd_launch(BLOCKS, threads) {
        hd_shared long cells[MOST];
        long t = hd_thread_idx().x, stays = hd_block_idx().x % 2 ? t % 3 == 0 : t == threads - 1;
        if (stays) {
            cells[t] = -1;
            hd_barrier();
            out[hd_global_idx().x] = cells[(t + 1) % threads];
        } else {
            for (long k = 0; k <= t % 4; k++) cells[t] = t * 10 + k;
            out[hd_global_idx().x] = -2;
        }
    }
    WAIT();
    for (long k = 0; k < BLOCKS * threads; k++) {
        long t = k % threads, next = (t + 1) % threads, odd = k / threads % 2;
        bool stays = odd ? t % 3 == 0 : t == threads - 1, next_stays = odd ? next % 3 == 0 : next == threads - 1;
        CHECK_EQUAL(out[k], !stays ? -2 : next_stays ? -1 : next * 10 + next % 4);
    }
}

// What was loaded or fetched before a barrier must be kept: doing it again gives another value.
static void values_are_not_recomputed(long threads, long *out) {
    int *tickets = ZEROED(int, BLOCKS *threads);
    for (long k = 0; k < BLOCKS * threads; k++) out[k] = k;
    hd_launch(BLOCKS, threads) {
        long i = hd_global_idx().x, own = out[i], first = out[i - hd_thread_idx().x];
        int ticket = hd_atomic_add(&tickets[i], 1);
        bool odd = own % 2;
        struct {
            char tiny;
            double real;
        } record = {(char)(own % 100), (double)own / 2};
        hd_barrier();
        out[i] = -1;
        hd_barrier();
        out[i] = own + first + ticket + (odd ? record.tiny : (long)record.real);
    }
    WAIT();
    for (long k = 0; k < BLOCKS * threads; k++) {
        CHECK_EQUAL(out[k], k + k / threads * threads + (k % 2 ? k % 100 : k / 2));
        CHECK_EQUAL(tickets[k], 1);
    }
    hd_free(tickets);
}

// 16 MB for the largest block, which is more than a stack holds.
static void private_arrays_survive(long threads, long *out) {
    enum { CELLS = 4000 };
    hd_launch(2, threads) {
        long i = hd_global_idx().x, sum = 0;
        int cells[CELLS], *chosen = &cells[scramble(i) % CELLS];
        for (int k = 0; k < CELLS; k++) cells[k] = (int)i + k;
        for (int round = 0; round < 2; round++) {
            hd_barrier();
            *chosen += 5;
        }
        for (int k = 0; k < CELLS; k++) sum += cells[k];
        out[i] = sum;
    }
    WAIT();
    for (long i = 0; i < 2 * threads; i++) CHECK_EQUAL(out[i], i * CELLS + CELLS * (CELLS - 1) / 2 + 10);
}

// The compiler cannot see that all threads take as many turns, so on a GPU the loop has a mask of its own. That is
// known only after those that finish have left.
static void votes_in_a_loop_after_some_have_finished(long threads, long *out) {
    hd_memset(out, 0, BLOCKS * threads * sizeof *out);
    hd_launch(BLOCKS, threads) {
        long t = hd_thread_idx().x, *own = &out[hd_global_idx().x], votes = 0, turns = 3 + *own;
        if (t % 4 != 0) {
            hd_atomic_sub(own, 1);
            continue;
        }
        do {
            hd_barrier();
            votes += hd_warp_all(t % 4 == 0);
        } while (votes < turns);
        *own = votes;
    }
    WAIT();
    for (long k = 0; k < BLOCKS * threads; k++) CHECK_EQUAL(out[k], k % threads % 4 ? -1 : 3);
}

int main(void) {
    static const long blocks[] = {1, 2, 7, 32, 33, 96, 200, MOST};
    long *out = ZEROED(long, BLOCKS *MOST);
    for (long k = 0; k < LENGTH(blocks); k++) {
        check_context("%ld threads", blocks[k]);
        scan_in_a_loop(blocks[k], out);
        under_conditions_that_the_block_agrees_on(blocks[k], out);
        finished_threads_are_excused(blocks[k], out);
        writes_of_finishing_threads_come_first(blocks[k], out);
        values_are_not_recomputed(blocks[k], out);
        private_arrays_survive(blocks[k], out);
        votes_in_a_loop_after_some_have_finished(blocks[k], out);
    }
    hd_free(out);
    return verdict();
}
