// Kernels that follow a pointer to where they must not.
#include "reports.h"

enum { N = 100 };

static void allocations_are_exact_to_the_byte(void) {
    char *bytes = hd_malloc(N + 1);
    hd_for(i, N + 2) bytes[i] = 1;
    CHECK_REPORT(ABOVE(1), "out of bounds: a write of 1 byte at offset 101", "101 bytes of device", "index 101",
                 PLACE_ABOVE(3));
    hd_for(i, N) bytes[i] = bytes[i - 1 + (i > 0)];
    CHECK_REPORT(ABOVE(1), "out of bounds: a read of 1 byte at offset -1", "index 0");
    hd_for(i, 26) ((int *)bytes)[i] = 0;
    CHECK_REPORT(ABOVE(1), "out of bounds: a write of 4 bytes at offset 100", "index 25");
    hd_for(i, 1) memset(bytes + 2, 0, N + i);
    CHECK_REPORT(ABOVE(1), "out of bounds: a write of 100 bytes at offset 2");
    hd_launch(hd_dim(2, 3), hd_dim(4, 5)) hd_atomic_add((int *)bytes + 25L * (hd_global_idx().y == 7), 1);
    CHECK_REPORT(ABOVE(1), "out of bounds: an atomic write", "block (1, 1, 0), thread (3, 2, 0)");
    hd_memset(bytes + 1, 0, N + 1);
    CHECK_REPORT(ABOVE(1), "out of bounds", "allocated at");
    hd_memset(bytes - 1, 0, 2);
    CHECK_REPORT(ABOVE(1), "out of bounds", "offset -1");
    hd_free(bytes);
}

static void an_overshoot_may_land_in_another_allocation(void) {
    int *near = hd_new_unified(int, N);
    int *far = hd_new_unified(int, N);
    long distance = (long)((uintptr_t)far - (uintptr_t)near) / (long)sizeof(int);
    hd_for(i, N) near[distance + i] = 1;
    CHECK_REPORT(ABOVE(1), "out of bounds", "400 bytes of unified", PLACE_ABOVE(4));
    hd_for(i, 2)
        for (int *p = i ? near : far, k = 0; k < 2; k++, p += i * distance) *p = 1;
    CHECK_REPORT(ABOVE(1), "out of bounds", "index 1", PLACE_ABOVE(7));
    hd_free(near);
    hd_free(far);
}

static const int table[4] = {1, 2, 3, 4};
static int global[4];

static int element(const int *array, long k) { return array[k]; }
enum { ELEMENT_LINE = __LINE__ - 1 };

static void variables_have_bounds(int *out) {
    int captured[4] = {1, 2, 3, 4}, neighbour[4] = {5, 6, 7, 8};
    hd_for(i, 5) out[i] = captured[i] + neighbour[i % 4];
    CHECK_REPORT(ABOVE(1), "out of bounds", "offset 16 of the 16 bytes of the captured variable 'captured'", "index 4",
                 PLACE_ABOVE(3));
    hd_for(i, 5) out[i] = element(global, i);
    CHECK_REPORT(ELEMENT_LINE, "out of bounds", "'global'");
    hd_for(i, 5) out[i] = table[i];
    CHECK_REPORT(ABOVE(1), "out of bounds", "constant 'table'", "index 4");
    hd_for(i, 5) {
        int own[4];
        for (int k = 0; k <= i; k++) own[k] = k;
        out[i] = own[0];
    }
    CHECK_REPORT(ABOVE(3), "out of bounds: a write", "local variable 'own'", "index 4", PLACE_ABOVE(4));
    int bins[4] = {0};
    hd_reduce(+, bins) hd_for(i, 5) bins[i]++;
    CHECK_REPORT(ABOVE(1), "out of bounds", "reduction variable 'bins'", "index 4");
    CHECK_EQUAL(bins[0], 0);
}

// LLVM would delete these accesses.
static void constant_offsets_are_checked_too(int *out) {
    int past = 4;
    hd_for(i, 1) {
        int own[4] = {(int)i};
        out[i] = element(own, past);
    }
    CHECK_REPORT(ELEMENT_LINE, "out of bounds", "'own'");
    hd_for(i, 1) out[i] = element(table, past);
    CHECK_REPORT(ELEMENT_LINE, "out of bounds", "'table'");
}

static void shared_memory_has_bounds(int *out) {
    hd_launch(1, 9) {
        hd_shared int first[8], second[8];
        second[hd_thread_idx().x % 8 * (hd_thread_idx().x == 3)] = 0;
        first[hd_thread_idx().x] = 1;
    }
    CHECK_REPORT(ABOVE(2), "out of bounds", "32 bytes of the hd_shared variable 'first'", "thread (8, 0, 0)");
    hd_launch(1, 8, 30) ((int *)hd_shared_memory())[hd_thread_idx().x] = 1;
    CHECK_REPORT(ABOVE(1), "out of bounds", "offset 28 of the launch's 30 bytes of shared memory");
    hd_launch(1, 2) {
        hd_shared int *stolen;
        int own = 1;
        if (hd_thread_idx().x) stolen = &own;
        hd_barrier();
        out[hd_thread_idx().x] = *stolen;
    }
    CHECK_REPORT(ABOVE(2), "out of bounds", "thread (0, 0, 0)", "local variables are its own");
}

static void host_pointers_may_be_carried_but_not_followed(int *out) {
    struct view {
        int *data;
    } view = {out}, *on_host = &view;
    int *heap = calloc(N, sizeof *heap), *nowhere = (int *)hidden(0);
    hd_for(i, N) out[i] = heap + i != nowhere && on_host;
    CHECK_QUIET();
    hd_for(i, N) heap[i] = 1;
    CHECK_REPORT(ABOVE(1), "host memory", "a write of 4 bytes", "index 99");
    hd_for(i, N) on_host->data[i] = 1;
    CHECK_REPORT(ABOVE(1), "host memory", "a read of 8 bytes");
    CHECK_EQUAL(hd_eval(*heap + 1), 0);
    CHECK_REPORT(ABOVE(1), "host memory");
    const char *text = __FILE__ "on the host";
    hd_for(i, 1) printf("%p %s\n", (void *)heap, text);
    CHECK_REPORT(ABOVE(1), "host memory", "a read of 1 byte");
    hd_for(i, N) out[i] = nowhere[i];
    CHECK_REPORT(ABOVE(1), "null pointer");
    int **unset = hd_new(int *, 1);
    hd_for(i, 1) out[i] = **unset;
    CHECK_REPORT(ABOVE(1), "a pointer that nothing has set");
    hd_free(unset);
    free(heap);
}

static void strings_must_end(int *out) {
    char *text = hd_malloc(3);
    hd_memset(text, 'x', 3);
    hd_for(i, 1) *out = (int)strlen(text);
    CHECK_REPORT(ABOVE(1), "out of bounds", "offset 3");
    hd_for(i, 1) printf("%.3s %.*s\n", text, 3, text);
    CHECK_QUIET();
    hd_for(i, 1) printf("%.4s\n", text);
    CHECK_REPORT(ABOVE(1), "out of bounds", "offset 3");
    hd_free(text);
}

static void freed_memory_stays_freed(void) {
    int *gone = hd_new(int, N);
    hd_for(i, N) gone[i] = 1;
    hd_free(gone);
    CHECK_QUIET();
    int *fresh = hd_new(int, N);
    hd_for(i, N) fresh[i] = gone[i];
    CHECK_REPORT(ABOVE(1), "freed", "a read of 4 bytes", "index 99", PLACE_ABOVE(6), PLACE_ABOVE(4));
    hd_free(gone);
    CHECK_REPORT(ABOVE(1), "already freed", PLACE_ABOVE(8), PLACE_ABOVE(6));
    hd_copy(fresh, gone, N);
    CHECK_REPORT(ABOVE(1), "freed", PLACE_ABOVE(10));
    hd_free(fresh + 1);
    CHECK_REPORT(ABOVE(1), "4 bytes past the start");
    hd_free(fresh);
}

// The compiler cannot follow an address through memory.
static void captured_variables_are_read_only(void) {
    int **slots = hd_new(int *, N), total = (int)hidden(0);
    hd_for(i, N) {
        slots[i] = &total;
        *slots[i] += 1;
    }
    CHECK_REPORT(ABOVE(2), "assigns", "captured variable 'total'", "hd_reduce", PLACE_ABOVE(5));
    hd_for(i, N) slots[i] = (int *)table;
    CHECK_EQUAL(hd_eval(slots[7][3]), 4);
    hd_for(i, N) *slots[i] = 0;
    CHECK_REPORT(ABOVE(1), "assigns a constant", "'table'");
    hd_free(slots);
}

static void what_would_trap_is_reported(int *out) {
    hd_for(i, 3) *(int *)((char *)out + 8 * i + (i == 1)) = 0;
    CHECK_REPORT(ABOVE(1), "misaligned", "offset 9", "index 1");
    hd_for(i, 3) out[i] = 10 / (int)(i - 1);
    CHECK_REPORT(ABOVE(1), "division by zero", "index 1");
    hd_for(i, 3)
        if (i == 1) __builtin_unreachable();
    CHECK_REPORT(ABOVE(1), "unreachable", "index 1");
}

int main(void) {
    catch_errors(&reported);
    int *out = hd_new(int, N);
    allocations_are_exact_to_the_byte();
    an_overshoot_may_land_in_another_allocation();
    variables_have_bounds(out);
    constant_offsets_are_checked_too(out);
    shared_memory_has_bounds(out);
    host_pointers_may_be_carried_but_not_followed(out);
    strings_must_end(out);
    freed_memory_stays_freed();
    captured_variables_are_read_only();
    what_would_trap_is_reported(out);
    hd_free(out);
    return verdict();
}
