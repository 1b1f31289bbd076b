// A kernel sees the globals that it or its callees name as they were at the launch; constant ones travel with its code.
#include "device.h"

enum { N = 70 };

int exported = 11;
static long scale;
static short offsets[5];
static int *destination;
static struct {
    char mode;
    double weight;
} settings = {'a', 1};

static long inner(long i) { return offsets[i % 5] + (long)settings.weight; }
__attribute__((noinline)) static long outer(long i) { return scale * inner(i) + exported; }

static void globals_are_read_at_each_launch(void) {
    int *out = ZEROED(int, 4 * N), expected[4 * N];
    for (int round = 0; round < 4; round++) {
        destination = out + round * N;
        scale = round + 2;
        offsets[round] = (short)(100 + round);
        settings.weight *= 2;
        exported++;
        for (int i = 0; i < N; i++) expected[round * N + i] = (int)outer(i);
        hd_for(i, N) destination[i] = (int)outer(i);
        scale = -1;
    }
    WAIT();
    CHECK_SAME(out, expected, 4 * N);
    hd_free(out);
}

static int ticket(void) {
    static int next = 40;
    hd_host_only next++;
    return next;
}

static void static_locals(void) {
    static int calls;
    calls++;
    int expected = ticket();
    CHECK_EQUAL(hd_eval(ticket() * 10 + calls), expected * 10 + calls);
}

// Four times the limit on captured variables.
static const int big_table[65536] = {[0] = 5, [1] = 6, [30000] = 7, [65535] = 8};

static const char *const names[] = {"warp", "weft", "heddle"};

struct node {
    int value;
    const struct node *next;
};
static const struct node ring[3] = {{1, &ring[2]}, {20, &ring[0]}, {300, &ring[1]}};

static int walk(long steps) {
    static const unsigned char weights[] = {2, 3, 5, 7};
    int sum = 0;
    for (const struct node *node = ring; steps > 0; node = node->next) sum += node->value * weights[steps-- % 4];
    return sum;
}

static void constant_tables(void) {
    CHECK_VALUES(65536, big_table[i] * 10 + big_table[65535 - i]);
    CHECK_VALUES(N, names[i % 3][i % 4] + "literal"[i % 7] * 1000 + walk(i) * 1000000L);
}

int main(void) {
    globals_are_read_at_each_launch();
    static_locals();
    static_locals();
    constant_tables();
    return verdict();
}
