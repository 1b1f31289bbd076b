// A pointer may lead to device, shared, private, captured or constant memory, which a GPU keeps apart.
#include <stdatomic.h>

#include "device.h"

static const int constants[2] = {500, 501};

static void pointers_pass_through_memory(void) {
    int captured[2] = {400, 401}, *global = ZEROED(int, 2), *out = ZEROED(int, 40);
    const int **table = ZEROED(const int *, 40 * 5);
    hd_eval(global[1] = 101);
    hd_launch(1, 40) {
        hd_shared int shared[40];
        int thread = (int)hd_thread_idx().x, own[2] = {300, 301 + thread};
        const int **mine = table + 5 * thread;
        shared[thread] = 201;
        mine[0] = global + 1, mine[1] = shared + thread, mine[2] = own + 1, mine[3] = captured + 1,
        mine[4] = constants + 1;
        hd_barrier();
        out[thread] = *mine[thread % 5];
    }
    WAIT();
    for (int thread = 0; thread < 40; thread++)
        CHECK_EQUAL(out[thread], 101 + 100 * (thread % 5) + (thread % 5 == 2 ? thread : 0));
    hd_free(global), hd_free(out), hd_free(table);
}

static void atomics_work_in_each(void) {
    int *global = ZEROED(int, 1), *out = ZEROED(int, 30);
    hd_launch(1, 30) {
        hd_shared int shared;
        int thread = (int)hd_thread_idx().x, own[2] = {0, 0};
        if (!thread) shared = 0;
        hd_barrier();
        int *target = thread % 3 == 0 ? global : thread % 3 == 1 ? &shared : &own[thread % 2];
        hd_atomic_add(target, 2);
        hd_barrier();
        hd_atomic_cas(target, 2, 7);
        hd_barrier();
        out[thread] = atomic_load((atomic_int *)target);
    }
    WAIT();
    for (int thread = 0; thread < 30; thread++) CHECK_EQUAL(out[thread], thread % 3 == 2 ? 7 : 20);
    hd_free(global), hd_free(out);
}

// `alias` is based on `x`, so both may reach one element.
static void restrict_allows_derived_pointers(int *restrict x, long offset) {
    int *alias = x + offset;
    hd_for(i, 50) {
        alias[i] = x[i] + 1;
        alias[i] += x[i];
    }
    WAIT();
    CHECK_EQUAL(x[49], 2);
}

struct __attribute__((packed)) word {
    char initial;
    const char *text;
};
static const struct word words[] = {{'o', "one"}, {'t', "three"}};

// On AArch64 clang has none over 128.
enum { BITS = __BITINT_MAXWIDTH__ < 256 ? __BITINT_MAXWIDTH__ : 256, SHIFT = BITS - 56 };

struct wide {
    long first, second;
    __extension__ _BitInt(BITS) middle;
    int last;
};

static void the_layout_is_the_hosts(void) {
    CHECK_VALUES(9, words[i % 2].text[2] + words[i % 2].initial);
    struct wide *x = ZEROED(struct wide, 4);

    hd_for(i, 1, 4) {
        x[i].middle = i;
        x[i].middle <<= SHIFT;

        x[i].last = (int)i;
    }
    WAIT();
    for (int i = 1; i < 4; i++) CHECK(x[i].middle >> SHIFT == i && x[i].last == i);
    hd_free(x);
}

static const struct {
    char tag;
    long double value;
} extended[] = {{'a', 1.5L}, {'b', -0x1p9000L}};
__extension__ static const _Float16 halves[] = {0.5, 3}, lone_half = 2;

static void odd_floats_are_copied_whole(void) {
    long double *x = ZEROED(long double, 8);
    x[7] = 1 / 3.0L;
    hd_for(i, 4) {
        long double value = extended[i % 2].value;
        for (long k = 2; k < i; k++) value = x[k + 5];
        x[i] = value;
    }
    WAIT();
    CHECK(x[0] == 1.5L && x[1] == -0x1p9000L && x[2] == 1.5L && x[3] == 1 / 3.0L);
    CHECK_VALUES(3, 2 * (float)*(i < 2 ? halves + i : &lone_half));
    hd_free(x);
}

int main(void) {
    pointers_pass_through_memory();
    atomics_work_in_each();
    int *x = ZEROED(int, 50);
    restrict_allows_derived_pointers(x, hd_eval(x[0]));
    hd_free(x);
    the_layout_is_the_hosts();
    odd_floats_are_copied_whole();
    return verdict();
}
