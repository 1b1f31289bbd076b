// Structs, unions and vectors keep every field through the host's calling convention, which packs them in registers.
#include "device.h"

enum { N = 150 };

#define NOINLINE __attribute__((noinline)) static

// On x86-64 these travel as <2 x float>, {<2 x float>, float}, i24, {i64, double} and in memory.
struct point {
    float x, y;
};
struct vertex {
    float x, y, z;
};
struct colour {
    unsigned char red, green, blue;
};
struct tagged {
    char tag;
    int count;
    double weight;
};
struct block {
    long cells[37];
};

NOINLINE struct point turn(struct point p) { return (struct point){-p.y, p.x}; }
NOINLINE struct vertex lift(struct vertex v, struct point p) { return (struct vertex){v.z + p.x, v.x + p.y, v.y}; }
NOINLINE struct colour swap_channels(struct colour c) { return (struct colour){c.blue, c.red, c.green}; }
NOINLINE struct tagged retag(struct tagged t) { return (struct tagged){(char)(t.tag + 1), -t.count, t.weight * 2}; }

// Changes its own copy, which the caller must not see.
NOINLINE struct block mark(struct block block, long at) {
    block.cells[at % 37] = -at;
    return block;
}

static void small_structs(void) {
    CHECK_WRITES(struct vertex, N, N, {
        struct point p = {(float)i, 0.5f};
        for (long k = 0; k < i % 4; k++) p = turn(p);
        struct vertex v = {1, (float)i, 3};
        out[i] = i % 3 ? lift(v, p) : v;
    });
    CHECK_WRITES(struct colour, N, N, {
        if (i % 5) out[i] = swap_channels((struct colour){(unsigned char)i, 200, (unsigned char)~i});
    });
    CHECK_VALUES(N, retag(retag((struct tagged){(char)(i % 100), (int)i, 1})).count * 1000L +
                        retag((struct tagged){(char)(i % 100), 0, 0}).tag +
                        (long)retag((struct tagged){0, 0, (double)i}).weight * 1000000);
}

static void large_structs(void) {
    CHECK_WRITES(struct block, 2 * N, N, {
        struct block original = {{1, 2, [36] = i}};
        if (i % 2) out[i] = mark(mark(original, i), i + 5);
        out[N + i] = i % 3 ? original : out[i];
    });
}

struct fields {
    unsigned low : 3;
    signed middle : 7;
    bool flag : 1;
    __extension__ unsigned long wide : 41;
    signed high : 12;
};

struct __attribute__((packed)) packed {
    char tag;
    double real;
    short half;
    int word;
};

union overlay {
    float real;
    uint32_t bits;
    unsigned char bytes[4];
};

NOINLINE struct fields advance(struct fields f) {
    f.low++;
    f.middle -= 20;
    f.flag = !f.flag;
    f.wide ^= 1UL << 40;
    return f;
}

NOINLINE struct packed scale(struct packed p) { return (struct packed){p.tag, p.real * 3, (short)-p.half, p.word + 1}; }

NOINLINE union overlay flip(union overlay u, long byte) {
    u.bytes[byte] ^= 1;
    return u;
}

static void unusual_layouts(void) {
    CHECK_WRITES(struct fields, N, N, {
        out[i] = advance((struct fields){i % 8, (int)(i % 40), i % 2, scramble(i) >> 23, (int)-i});
        if (out[i].middle < 0) out[i].high = out[i].middle * out[i].low;
    });
    CHECK_WRITES(struct packed, N, N, {
        out[i] = scale((struct packed){(char)i, (double)i / 4, (short)i, (int)scramble(i) / 2});
        if (i % 2) out[i].word += out[i].half;
    });
    CHECK_VALUES(N, flip((union overlay){.real = (float)i}, i % 4).bits);
}

typedef float four_floats __attribute__((vector_size(16)));
typedef int four_ints __attribute__((vector_size(16)));
typedef unsigned char eight_bytes __attribute__((vector_size(8)));

NOINLINE four_floats blend(four_floats a, four_floats b) {
    four_ints smaller = a < b;
    return (four_floats)((smaller & (four_ints)a) | (~smaller & (four_ints)(b * 2)));
}

NOINLINE eight_bytes mirror(eight_bytes v) { return __builtin_shufflevector(v, v, 7, 6, 5, 4, 3, 2, 1, 0) + 1; }

static void small_vectors(four_floats captured) {
    CHECK_WRITES(four_floats, N, N, {
        four_floats v = blend((four_floats){(float)i, 1, (float)-i, 50}, captured);
        v[i % 4] += v[(i + 1) % 4];
        if (i % 3) out[i] = v + __builtin_convertvector((four_ints){1, 2, 3, (int)i}, four_floats);
    });
    CHECK_VALUES(N, (long)mirror((eight_bytes)scramble(i)));
}

int main(void) {
    small_structs();
    large_structs();
    unusual_layouts();
    small_vectors((four_floats){70, 0, -30, 60});
    return verdict();
}
