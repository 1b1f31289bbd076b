// Addresses that look consecutive across lanes, and are not always.
#include <limits.h>

#include "device.h"

enum { N = 700, CELLS = 70000 };

// Each index wraps at a lane that depends on `offset`. `middle` may be indexed from -32768 to 32767.
static void narrow_indices_wrap(const int *cells, int offset) {
    const int *middle = cells + 32768;
    CHECK_WRITES(int, 5 * N, N, {
        out[i] = cells[(unsigned char)(i + offset)];
        out[N + i] = middle[(signed char)(i + offset)];
        out[2 * N + i] = cells[(unsigned short)(i + offset + 65500)];
        out[3 * N + i] = middle[(short)(i + offset + 32700)];
        out[4 * N + i] = cells[(i + offset) & 63];
    });
    CHECK_WRITES(int, 256, 256, out[(unsigned char)(i + offset)] = (int)i);
}

// Sixteen gigabytes lie between the two halves of the vector, so the wide value is checked and not followed.
static void words_wrap(const int *cells, unsigned offset) {
    unsigned near_top = UINT_MAX - offset, near_sign = INT_MAX - offset;
    CHECK_WRITES(long, 5 * N, N, {
        unsigned wrapped = (unsigned)i + near_top;
        int flipped = (int)((unsigned)i + near_sign);
        out[i] = wrapped;
        out[N + i] = flipped;
        out[2 * N + i] = wrapped < N ? cells[wrapped] : -1;
        out[3 * N + i] = flipped < 0 ? cells[(long)flipped - INT_MIN] : -1;
        out[4 * N + i] = (long)(wrapped * 0x10000000U);
    });
}

// The first lanes are off, and their index would overflow or be negative.
static void the_first_lane_is_off(const int *cells, int offset) {
    int huge = INT_MAX - offset;
    CHECK_WRITES(int, 2 * N, N, {
        if (i >= offset) out[i] = cells[(unsigned)i - (unsigned)offset];
        if (i <= offset) out[N + i] = cells[((int)i + huge) - (long)huge];
    });
}

static void strides(const int *cells, int stride) {
    const int *middle = cells + CELLS / 2;
    CHECK_WRITES(int, 8 * N, N, {
        int k = (int)i;
        out[N - 1 - k] = middle[-k] + middle[k * stride];
        out[N + 2 * k] = cells[3 * k + 1] + cells[k << 2] + cells[~k + N];
        out[6 * N - 1 - 3 * k] = cells[k + k] + cells[k - k / 2] + cells[2 * k | 1];
        out[6 * N + k] = cells[k ^ 1] + cells[k | 1] + cells[k >> 1] + cells[k * k % N];
        out[7 * N + k] = cells[k < 100 ? k : k + stride + 9] + cells[k > 300 ? 300 : k];
    });
}

struct particle {
    float x, y, z;
    char kind;
    short charge;
};

// Fields that the kernel does not name keep their values, although they lie between those that it writes.
static void fields_of_structs(const int *cells) {
    const unsigned char *bytes = (const unsigned char *)cells;
    CHECK_WRITES(struct particle, N, N, {
        out[i].y = (float)bytes[i] + (float)bytes[4 * i];
        if (i % 3) out[i].charge = (short)cells[i];
        int unaligned;
        memcpy(&unaligned, bytes + i, sizeof unaligned);
        out[i].kind = (char)(unaligned >> 12);
    });
}

static void rows_and_columns(const int *cells, long width, long first) {
    CHECK_WRITES(long, 3 * N, N, {
        long at = i + first;
        int narrow = (int)at, columns = (int)width;
        out[i] = cells[30000 + at / width * (width + 3) + at % width];
        out[N + i] = cells[1000 + narrow % columns] * 3L + cells[1000 + narrow / columns];
        out[2 * N + i] = cells[1000 + at % 32] * 3L + cells[1000 + at / 32] + cells[1000 + narrow % 7];
    });
}

// A pointer that moves by the same amount in every lane until some lanes skip a move.
static void moving_pointers(const int *cells) {
    CHECK_WRITES(long, N, N, {
        const int *p = cells + i;
        for (int k = 0; k < 6; k++) {
            out[i] += *p;
            if (k < 3 || *p % 2) p += N;
        }
    });
}

static void stepped_ranges(const int *cells, long step) {
    int *out = ZEROED(int, N);
    hd_for(i, 5, N, step) out[i] = cells[i - 1];
    hd_for(i, 4, N, 2) out[i] += cells[i / 2];
    WAIT();
    for (long i = 4; i < N; i++)
        CHECK_EQUAL(out[i], (i >= 5 && (i - 5) % step == 0 ? cells[i - 1] : 0) + (i % 2 ? 0 : cells[i / 2]));
    hd_free(out);
}

int main(void) {
    int *cells = ZEROED(int, CELLS);
    for (int k = 0; k < CELLS; k++) cells[k] = (int)(scramble(k) % 1000000);
    for (int offset = 0; offset < 70; offset += offset < 3 ? 1 : 7) {
        check_context("offset %d", offset);
        narrow_indices_wrap(cells, offset);
        words_wrap(cells, offset);
        the_first_lane_is_off(cells, offset);
    }
    for (int stride = -3; stride <= 3; stride++) {
        check_context("stride %d", stride);
        strides(cells, stride);
        stepped_ranges(cells, stride + 4);
    }
    for (long width = 1; width < 200; width = width * 2 + width % 3) {
        check_context("width %ld", width);
        rows_and_columns(cells, width, 0);
        rows_and_columns(cells, width, -45);
    }
    fields_of_structs(cells);
    moving_pointers(cells);
    hd_free(cells);
    return verdict();
}
