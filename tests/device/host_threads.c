// Many host threads launch the same kernels at once, on the default queue and on their own.
#include <pthread.h>

#include "device.h"

enum { THREADS = 8, ROUNDS = 40, N = 6400 };

struct worker {
    pthread_t thread;
    long number, right;
};

static long total_through_shared_memory(long seed) {
    long *values = hd_new(long, N), total = 0;
    hd_for(i, N) values[i] = seed + i;
    hd_reduce(+, total) hd_launch(N / 64, 64) {
        hd_shared long cells[64];
        cells[hd_thread_idx().x] = values[hd_global_idx().x];
        hd_barrier();
        total += cells[63 - hd_thread_idx().x];
    }
    total += hd_count(values, N, seed);
    hd_free(values);
    return total;
}

static void *work(void *argument) {
    struct worker *worker = argument;
    hd_queue *own = worker->number % 2 ? hd_queue_new(hd_current_device()) : NULL;
    hd_queue *before = own ? hd_use_queue(own) : NULL;
    for (long round = 0; round < ROUNDS; round++) {
        long seed = worker->number * 1000000 + round;
        worker->right += total_through_shared_memory(seed) == seed * N + N * (N - 1) / 2 + 1 && hd_wait() == HD_OK;
    }
    if (own) {
        hd_use_queue(before);
        hd_queue_free(own);
    }
    return NULL;
}

int main(void) {
    struct worker workers[THREADS];
    for (int k = 0; k < THREADS; k++) {
        workers[k] = (struct worker){.number = k};
        if (pthread_create(&workers[k].thread, NULL, work, &workers[k])) abort();
    }
    for (int k = 0; k < THREADS; k++) {
        pthread_join(workers[k].thread, NULL);
        CHECK_EQUAL(workers[k].right, ROUNDS);
    }
    return verdict();
}
