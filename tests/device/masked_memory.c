// Loads and stores under a condition keep their order, and touch only the lanes that take the branch.
#include "device.h"

enum { N = 1001 };

// LLVM 22.1 moves a masked load past a store to the same address (llvm-project issue 215453).
#define SWAP_TEST(name, T)                                                                                             \
    static void name(void) {                                                                                           \
        __typeof__(T) *low = ZEROED(T, N), *high = ZEROED(T, N), *old = ZEROED(T, N);                                  \
        for (long i = 0; i < N; i++) low[i] = (T)(scramble(i) % 100), high[i] = (T)(scramble(~i) % 100);               \
        hd_for(i, N) {                                                                                                 \
            T carried = high[i];                                                                                       \
            if (i % 3) {                                                                                               \
                T loaded = low[i];                                                                                     \
                low[i] = carried;                                                                                      \
                carried = loaded;                                                                                      \
            }                                                                                                          \
            old[i] = carried;                                                                                          \
            if (low[i] > carried) {                                                                                    \
                T loaded = high[i];                                                                                    \
                high[i] = old[i];                                                                                      \
                old[i] = loaded;                                                                                       \
            }                                                                                                          \
        }                                                                                                              \
        WAIT();                                                                                                        \
        for (long i = 0; i < N; i++) {                                                                                 \
            uint64_t a = scramble(i) % 100, b = scramble(~i) % 100;                                                    \
            CHECK_EQUAL(low[i], i % 3 ? b : a);                                                                        \
            CHECK_EQUAL(high[i], i % 3 && b > a ? a : b);                                                              \
            CHECK_EQUAL(old[i], i % 3 && b <= a ? a : b);                                                              \
        }                                                                                                              \
        hd_free(low);                                                                                                  \
        hd_free(high);                                                                                                 \
        hd_free(old);                                                                                                  \
    }

SWAP_TEST(swap_bytes, unsigned char)
SWAP_TEST(swap_floats, float)
SWAP_TEST(swap_longs, long)

// The address is the same in all lanes, and the value is that of the one lane that stores.
static void one_lane_stores(long chosen) {
    CHECK_WRITES(long, 3, N, {
        if (i == chosen) out[0] = i * 3 + 1;
        if (i == chosen) out[1] += 5;
        if (i < -chosen - 9) out[2] = 1;
    });
}

static void pointers_may_alias(long distance) {
    CHECK_WRITES(int, 2 * N, N, {
        int *a = out + i, *b = out + i + distance;
        *a = 1;
        if (i % 2) *b = 2;
        *a += *b * 10;
    });
}

// A store done as load, blend and store would undo what another thread writes between the bytes.
static void neighbours_are_left_alone(void) {
    enum { BYTES = 1 << 16 };
    unsigned char *bytes = ZEROED(unsigned char, BYTES);
    for (int round = 0; round < 40; round++) {
        hd_for(parity, 2)
            hd_for(i, BYTES) {
                if (i % 2 == parity) bytes[i]++;
            }
    }
    WAIT();
    for (long i = 0; i < BYTES; i++) CHECK_EQUAL(bytes[i], 40);
    hd_free(bytes);
}

static void booleans_and_volatiles(void) {
    CHECK_WRITES(bool, 2 * N, N, {
        if (i % 5) out[i] = scramble(i) % 2;
        volatile bool *flag = &out[N + i];
        if (!out[i]) *flag = !*flag;
    });
}

int main(void) {
    swap_bytes();
    swap_floats();
    swap_longs();
    for (long chosen = -1; chosen <= N; chosen += chosen < 70 ? 1 : 133) one_lane_stores(chosen);
    pointers_may_alias(0);
    pointers_may_alias(N);
    neighbours_are_left_alone();
    booleans_and_volatiles();
    return verdict();
}
