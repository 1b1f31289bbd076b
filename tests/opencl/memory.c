// All that passes between the host and a device with only shared virtual memory, of the grain that DISGUISE_SVM names.
#include <assert.h>

#include "child.h"
#include "device.h"
#include "handler.h"

enum { N = 1000, LINKS = 40 };

struct link {
    struct link *next;
    long value;
};

static long add_up(const struct link *first, long start) {
    static const int weights[] = {1, 10, 100};
    hd_reduce(+, start) hd_for(k, LINKS) {
        const struct link *link = first;
        for (long step = 0; step < k && link; step++) link = link->next;
        start += link ? link->value * weights[k % 3] : 0;
    }
    return start;
}

// Each link has a size of its own, and so an allocation of the driver's that is newer than the kernel.
static void kernels_follow_pointers_to_any_allocation(void) {
    struct link *first = NULL;
    long values[LINKS];
    for (int count = 1; count <= LINKS; count++) {
        struct link link = {first, values[LINKS - count] = count * count};
        first = hd_malloc((size_t)count * 4096);
        CHECK_EQUAL((uintptr_t)first % 256, 0);
        hd_copy(first, &link, 1);
        long expected = 7;
        for (int k = 0; k < count; k++) expected += values[LINKS - count + k] * (k % 3 == 2 ? 100 : k % 3 ? 10 : 1);
        CHECK_EQUAL(add_up(first, 7), expected);
        CHECK_EQUAL(add_up(first, 8), expected + 1);
    }
}

// It prints if `x[i]` is negative, and fails if it is 0.
static void inspect(int *x) {
    struct {
        int terms[N];
    } large;
    for (int k = 0; k < N; k++) large.terms[k] = k;
    hd_for(i, N) {
        assert(x[i]);
        if (x[i] < 0) printf("%s %d\n", "negative", x[i]);
        x[i] += large.terms[i];
    }
}

static int *ones(void) {
    int *x = hd_new(int, N);
    hd_memset(x, 1, N * sizeof *x);
    return x;
}

static void print_thrice(void) {
    int *x = ones();
    for (int value = -1; value >= -3; value--) {
        hd_copy(x, &value, 1);
        inspect(x);
        if (value == -2) WAIT(), puts("waited");
    }
}

// What is too large for the pool to keep goes back to the driver at the next allocation, here beside a kernel.
static void memory_is_freed_and_failures_are_reported(void) {
    int *x = ones(), copy[N];
    void *large = hd_malloc(hd_device_info(hd_current_device())->memory_bytes / 15);
    CHECK(large != NULL);
    inspect(x);
    hd_free(large);
    WAIT();
    inspect(x);
    hd_free(hd_malloc(1));
    hd_copy(copy, x, N);
    CHECK_EQUAL(copy[N - 1], 0x01010101 + 2 * (N - 1));

    struct caught caught;
    for (int round = 0; round < 2; round++) {
        catch_errors(&caught);
        hd_memset(x + 5 + round, 0, sizeof *x);
        inspect(x);
        CHECK_EQUAL(hd_wait(), HD_ERROR_KERNEL);
        CHECK_CONTAINS(caught.message, round ? "index 6" : "index 5");
        hd_memset(x, 1, N * sizeof *x);
        inspect(x);
        WAIT();
    }
}

static void the_host_shares_memory_or_is_told_why_not(bool is_coarse) {
    for (int k = 0; k < 2; k++) {
        struct caught caught;
        catch_errors(&caught);
        struct link *link = k ? hd_malloc_pinned(sizeof *link) : hd_new_unified(struct link, 1);
        if (is_coarse) {
            CHECK(!link);
            CHECK_EQUAL(hd_wait(), HD_ERROR_DEVICE);
            CHECK_CONTAINS(caught.message, "lacks fine-grained shared virtual memory");
            continue;
        }
        *link = (struct link){NULL, 42};
        CHECK_EQUAL(add_up(link, 0), 42);
        CHECK_EQUAL(hd_space_of(link), k ? HD_PINNED : HD_UNIFIED);
    }
}

int main(void) {
    const char *grain = getenv("DISGUISE_SVM");
    CHECK_CONTAINS(run_in_child(print_thrice).output, "negative -1\nnegative -2\nwaited\nnegative -3\n");
    CHECK_CONTAINS(hd_device_info(hd_current_device())->details, "shared virtual memory");
    kernels_follow_pointers_to_any_allocation();
    memory_is_freed_and_failures_are_reported();
    the_host_shares_memory_or_is_told_why_not(grain && strcmp(grain, "coarse") == 0);
    return verdict();
}
