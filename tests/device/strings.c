// The string functions, with lengths and addresses that differ from lane to lane.
#include "device.h"

enum { N = 200, ROW = 100 };

static int sign(int value) { return (value > 0) - (value < 0); }

static void copies_and_fills(const char *text, size_t uniform) {
    CHECK_WRITES(char, N *ROW, N, {
        char *row = out + i * ROW;
        memset(row, (int)i + 300, i % 90);
        if (i % 4) memcpy(row + i % 7, text + i, uniform);
        char *end = (char *)memcpy(row + 40, text + 3, scramble(i) % 50) + 50;
        memset(end, 0x7f, 3);
    });
}

static void overlapping_moves(const char *text) {
    CHECK_WRITES(char, N *ROW, N, {
        char own[ROW];
        memcpy(own, text + i, ROW);
        memmove(own + i % 9, own + 4, i % 80);
        memcpy(out + i * ROW, own, ROW);
        memmove(out + i * ROW + 1, out + i * ROW + i % 3, 64);
    });
}

// Long enough for a loop over words, with bytes left over.
static void long_and_aligned(const char *text) {
    struct row {
        _Alignas(16) char bytes[288];
    };
    CHECK_WRITES(struct row, N * 2, N, {
        struct row own;
        memset(&own, (int)i + 100, sizeof own);
        memcpy(own.bytes + i % 9, text + i, 50);
        out[2 * i] = own;
        memset(&out[2 * i + 1], 0xa5, 283);
        memcpy(&out[2 * i + 1], &own, 139);
    });
}

// Bytes above 127 compare as unsigned.
static void comparisons(const char *text) {
    static const char words[][6] = {"", "a", "ab", "abc", "ab\xff", "b", "\x80"};
    CHECK_WRITES(int, N * 6, N, {
        const char *left = words[i % 7], *right = words[i / 7 % 7];
        int *own = out + i * 6;
        own[0] = sign(strcmp(left, right));
        own[1] = sign(memcmp(left, right, i % 6));
        own[2] = memcmp(left, right, 4) == 0;
        own[3] = strcmp(left, "ab") == 0;
        own[4] = (int)strlen(text + i);
        own[5] = i % 2 ? (int)strlen(left) : sign(memcmp(text, text + i, 70));
    });
}

int main(void) {
    char *text = ZEROED(char, N + ROW + 1);
    for (int k = 0; k < N + ROW; k++) text[k] = (char)(k % 61 == 60 ? 0 : scramble(k % 50) | 1);
    for (size_t uniform = 0; uniform < 40; uniform += 13) copies_and_fills(text, uniform);
    overlapping_moves(text);
    long_and_aligned(text);
    comparisons(text);
    hd_free(text);
    return verdict();
}
