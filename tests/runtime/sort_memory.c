// A sort on the CPU that gets only some of its temporary memory leaves the keys as they were.
#include <sys/resource.h>

#include "../support/handler.h"

enum { N = 100000 };

int main(void) {
    static float keys[N], before[N];
    for (int k = 0; k < N; k++) keys[k] = before[k] = (float)(k * 7919 % N) - N / 2.0f;
    // Afterwards the thread has its scratch, and the pool has room for a copy of the keys.
    CHECK_EQUAL(hd_count(keys, N, -1), 1);
    hd_free(hd_new(float, N));

    struct caught caught;
    catch_errors(&caught);
    struct rlimit limit;
    CHECK_EQUAL(getrlimit(RLIMIT_AS, &limit), 0);
    CHECK_EQUAL(setrlimit(RLIMIT_AS, &(struct rlimit){0, limit.rlim_max}), 0);
    hd_sort(keys, N);
    CHECK_EQUAL(setrlimit(RLIMIT_AS, &limit), 0);
    CHECK_CAUGHT(caught, __LINE__ - 2, "hd_sort: out of memory");
    CHECK_SAME(keys, before, N);
    return verdict();
}
