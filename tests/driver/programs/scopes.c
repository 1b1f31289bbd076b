// Variables of inner blocks, in the ways that C lets a program reach them. With an argument, one is used too late.
#include <heddle.h>
#include <stdio.h>

static int total;

__attribute__((noinline)) static void add(const int *cell) { total += *cell; }
static void add_later(int **cell) { add(*cell); }

void two_buffers(void (*use)(char *)) {
    for (int round = 0; round < 2; round++) {
        char first[4096];
        use(first);
    }
    if (use) {
        char second[4096];
        use(second);
    }
}

static void jump_in_and_back(int way) {
    int *kept = NULL;
    {
    again:
        if (kept) add(kept);
        int one = 1;
        if (!kept && (kept = &one)) goto again;
    }
    switch (way) {
    case 0:; int two[1]; __attribute__((fallthrough));
    default: two[0] = 2, add(two);
    }
}

static void leave_in_every_way(void) {
    for (int round = 0;; round++) {
        int ten[1] = {10};
        // NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): the cleanup reads it
        __attribute__((cleanup(add_later))) int *last = ten;
        if (round == 0) continue;
#line 1 "elsewhere.c"
        int hundred = 100, *same = &hundred;
#line 1 "scopes.c"
        add(same);
        if (round == 2) break;
    }
}

static void keep_through_loop(void) {
    int round = 1;
    {
        int cell[1];
        while (1) {
            if (round > 1) add(cell);
            if (round == 1) cell[0] = 10000;
            if (++round == 4) break;
        }
    }
}

int main(int count, char **arguments) {
    jump_in_and_back(count);
    leave_in_every_way();
    keep_through_loop();
    int *gone;
    {
        int cells[2] = {1000, 2000};
        gone = cells;
        hd_reduce(+, total) hd_for(j, count) hd_for(i, 2) total += cells[i];
        add(gone);
    }
    if (arguments[1]) add(gone);
    printf("%d\n", total);
}
