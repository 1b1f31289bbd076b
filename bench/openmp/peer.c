// OpenMP, and the libraries of algorithms, on the threads that the cpu device has.
#include "harness/peer.h"
#include "algorithms/peers.h"
#include "harness/clock.h"

#include <heddle.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

// Asks for `threads` threads in every region, and gives the number that a region then gets.
static int use_threads(int threads) {
    omp_set_dynamic(0);
    omp_set_num_threads(threads);
    int started = 0;
#pragma omp parallel reduction(+ : started)
    started++;
    return started;
}

static bool start(void) {
    hd_device *cpu = hd_device_find("cpu");
    hd_use_queue(hd_default_queue(cpu));
    int threads = hd_device_info(cpu)->compute_units, openmp_threads = use_threads(threads);
    if (openmp_threads != threads) {
        fprintf(stderr, "heddle-bench: Heddle has %d threads, but OpenMP gives %d\n", threads, openmp_threads);
        exit(EXIT_FAILURE);
    }
    if (use_tbb_threads) use_tbb_threads(threads);
    printf("hdcc -O2 against %s. The peer is OpenMP, unless the row names a library.\n", COMPILER_DESCRIPTION);
    if (!stl_count)
        printf("The parallel STL and Thrust on TBB are left out: `make bench` adds them if it finds g++ and TBB.\n");
    if (!thrust_omp_count) printf("Thrust is left out: `make bench` adds it if it finds g++ and the CUDA toolkit.\n");
    printf("%s, %d thread%s\n", hd_device_info(cpu)->name, threads, threads == 1 ? "" : "s");
    return true;
}

// Touches each page first from the thread that a static schedule gives it to, which places it on that thread's node.
static void touch_first(char *memory, size_t bytes) {
#pragma omp parallel for schedule(static)
    for (size_t offset = 0; offset < bytes; offset += 4096) memory[offset] = 0;
}

// Both pools spin after their work, and would take cores from the other side.
// A nap outlasts the slowest scheduler tick, which is when the kernel counts other threads' time.
static void wait_until_threads_sleep(void) {
    const struct timespec nap = {.tv_nsec = 12000000};
    for (int naps = 0; naps < 100; naps++) {
        double before = seconds(CLOCK_PROCESS_CPUTIME_ID);
        nanosleep(&nap, NULL);
        if (seconds(CLOCK_PROCESS_CPUTIME_ID) - before < 0.001) return;
    }
    fputs("heddle-bench: threads never go to sleep, so timings would be unfair; is OMP_WAIT_POLICY set?\n", stderr);
    exit(EXIT_FAILURE);
}

const struct peer peer = {
    .name = "peer", .goal = "floor", .start = start, .place = touch_first, .settle = wait_until_threads_sleep};
