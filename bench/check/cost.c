// What the check device costs: the time and peak memory of a stencil on it, beside those of the serial loop.
// Each measurement has a process of its own, and its time includes first touching the memory.
#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { STEPS = 10, ROUNDS = 3, MOST_TIMES_SLOWER = 100, MOST_TIMES_LARGER = 10 };

struct cost {
    double seconds, mebibytes, checksum;
};

static float start_value(long i) { return (float)(i % 64); }
static float smoothed(const float *from, long i) { return (from[i - 1] + from[i] + from[i + 1]) / 4; }

static double serial_stencil(long n) {
    float *from = malloc(n * sizeof *from), *to = malloc(n * sizeof *to);
    if (!from || !to) abort();
    for (long i = 0; i < n; i++) from[i] = to[i] = start_value(i);
    for (int step = 0; step < STEPS; step++) {
        for (long i = 1; i < n - 1; i++) to[i] = smoothed(from, i);
        float *done = to;
        to = from, from = done;
    }
    double checksum = from[1] + from[n / 2] + from[n - 2];
    free(from), free(to);
    return checksum;
}

static double checked_stencil(long n) {
    hd_use_queue(hd_default_queue(hd_device_find("check")));
    float *from = hd_new(float, n), *to = hd_new(float, n);
    if (!from || !to) abort();
    hd_for(i, n) from[i] = to[i] = start_value(i);
    for (int step = 0; step < STEPS; step++) {
        hd_for(i, 1, n - 1) to[i] = smoothed(from, i);
        float *done = to;
        to = from, from = done;
    }
    double checksum = hd_eval(from[1] + from[n / 2] + from[n - 2]);
    hd_free(from), hd_free(to);
    return checksum;
}

static double processor_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

// The quickest of some runs.
static struct cost measure(double (*stencil)(long), long n) {
    struct cost *cost = mmap(NULL, sizeof *cost, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), best = {0};
    if (cost == MAP_FAILED) abort();
    for (int round = 0; round < ROUNDS; round++) {
        pid_t child = fork();
        if (child == 0) {
            double start = processor_seconds();
            cost->checksum = stencil(n);
            cost->seconds = processor_seconds() - start;
            _exit(EXIT_SUCCESS);
        }
        int status;
        struct rusage usage;
        if (child < 0 || wait4(child, &status, 0, &usage) != child || status) exit(EXIT_FAILURE);
        cost->mebibytes = (double)usage.ru_maxrss / 1024;
        if (!round || cost->seconds < best.seconds) best = *cost;
    }
    munmap(cost, sizeof *cost);
    return best;
}

int main(void) {
    bool is_right = true;
    printf("The check device on %d steps of a three-point stencil, beside the serial loop. Its limits are %dx the time "
           "and %dx the memory.\n%10s %10s %10s %7s %11s %10s %7s\n",
           STEPS, MOST_TIMES_SLOWER, MOST_TIMES_LARGER, "floats", "serial ms", "check ms", "ratio", "serial MiB",
           "check MiB", "ratio");
    for (long n = 1000000; n <= 10000000; n *= 10) {
        (void)fflush(stdout);
        struct cost serial = measure(serial_stencil, n), checked = measure(checked_stencil, n);
        double slower = checked.seconds / serial.seconds, larger = checked.mebibytes / serial.mebibytes;
        is_right &= checked.checksum == serial.checksum;
        printf("%10ld %10.1f %10.1f %6.1fx %11.1f %10.1f %6.1fx%s%s\n", n, serial.seconds * 1e3, checked.seconds * 1e3,
               slower, serial.mebibytes, checked.mebibytes, larger,
               slower > MOST_TIMES_SLOWER || larger > MOST_TIMES_LARGER ? "  over the limit" : "",
               checked.checksum == serial.checksum ? "" : "  WRONG");
    }
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
