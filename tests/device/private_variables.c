// Each iteration has its own variables: those declared inside, and outer scalars that it assigns before it reads.
#include "device.h"

enum { N = 300 };

static void declared_at_the_top(int rounds) {
    int j, k;
    double t;
    long *p, *out = ZEROED(long, N);

    for (j = 0; j < N; j++) out[j] = j;
    for (k = 0; k < rounds; k++) {
        hd_for(i, N) {
            if (i % 2) t = 0.5;
            else t = 1.5;
            for (j = 0; j < i % 9; j++) t += j;
            p = out + i;
            *p += (long)(2 * t);
        }
    }
    WAIT();
    for (j = 0; j < N; j++) {
        t = j % 9 * (j % 9 - 1) + (j % 2 ? 1 : 3);
        CHECK_EQUAL(out[j], j + rounds * (long)t);
    }
    hd_free(out);
}

static void private_in_two_kernels(long parameter) {
    long total = 0, *out = ZEROED(long, N);
    hd_for(i, N) {
        parameter = i * i;
        out[i] = parameter;
    }
    hd_reduce(+, total) hd_for(i, N) {
        parameter = out[i] - i * (i - 1);
        total += parameter;
    }
    CHECK_EQUAL(total, N * (N - 1) / 2);
    hd_free(out);
}

static long sorted_digits(uint64_t seed) {
    unsigned char digits[12];
    int n = (int)(seed % 12) + 1;
    for (int k = 0; k < n; k++) {
        unsigned char digit = scramble(seed + k) % 10;
        int at = k;
        for (; at > 0 && digits[at - 1] > digit; at--) digits[at] = digits[at - 1];
        digits[at] = digit;
    }
    long number = 0;
    for (int k = 0; k < n; k++) number = number * 10 + digits[k];
    return number;
}

// Every lane starts from the same contents, and only the later writes differ.
static long tally(long i) {
    int counts[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    if (i % 3 == 0) counts[2] = 50;
    for (long k = 0; k < i % 5; k++) counts[scramble(i + k) % 8] += 100;
    return counts[2] * 1000L + counts[i % 8];
}

__attribute__((noinline)) static void bump(int *counter, int by) { *counter += by; }

static long chosen_variable(long i) {
    int a = 1, b = 2, *both[2] = {&a, &b};
    bump(i % 3 ? &a : &b, 10);
    bump(both[i % 2], (int)i);
    return a * 10000L + b;
}

// The same bytes are written in one width and read in another, which a layout interleaved by lane must survive.
static long mixed_widths(long i) {
    union {
        uint64_t words[4];
        uint16_t halves[16];
        unsigned char bytes[32];
    } memory;
    for (int k = 0; k < 4; k++) memory.words[k] = scramble(i + k);
    memory.bytes[i % 32] = 0;
    uint32_t unaligned;
    memcpy(&unaligned, memory.bytes + i % 29, sizeof unaligned);
    return (long)(memory.words[i % 4] >> 8) + memory.halves[i % 16] + unaligned;
}

// Near the limit of 64 KiB a thread, which is megabytes for a vector of threads.
static long large_array(long i) {
    int cells[15000];
    for (int k = 0; k < 15000; k++) cells[k] = k ^ (int)i;
    for (int k = 0; k < 20; k++) cells[scramble(i * 20 + k) % 15000] += cells[scramble(k) % 15000];
    long sum = 0;
    for (int k = 0; k < 15000; k++) sum += cells[k];
    return sum;
}

static long misalignment(long i) {
    _Alignas(64) char aligned[70];
    char *volatile address = aligned + i % 2 * 64;
    return (long)((uintptr_t)address % 64);
}

int main(void) {
    declared_at_the_top(3);
    private_in_two_kernels(-1);
    CHECK_VALUES(N, sorted_digits(scramble(i)));
    CHECK_VALUES(N, tally(i) * 100000000 + chosen_variable(i));
    CHECK_VALUES(N, mixed_widths(i) + misalignment(i));
    CHECK_VALUES(N, large_array(i));
    return verdict();
}
