// Any control flow gives each lane the result that it would get alone.
#include "device.h"

static long collatz_steps(unsigned long n) {
    long steps = 0;
    for (; n != 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

// Inside the loop `k` and `power` are the same in every lane; after it they are not.
static long values_after_a_loop(uint64_t bits, const int *table) {
    int k = 0;
    unsigned power = 1;
    const int *p = table;
    while (k < 20 && bits >> 2 * k & 3) k++, power *= 3, p++;
    long sum = power + *p + table[k];
    if (k > 4) sum += 1000;
    for (int rest = k; rest < 8; rest++) sum += table[rest];
    return sum;
}

// Each arm gives a constant, or the loop is left by a test that all lanes agree on after some have gone.
static long uniform_parts_of_varying_branches(uint64_t bits, int uniform) {
    int chosen = 7, exit_kind = 0;
    if (bits & 1) {
        if (uniform > 2) chosen = uniform;
        else if (uniform == 1) goto second;
        else chosen = 11;
    }
    chosen *= 2;
second:
    for (int k = 0;; k++) {
        if (bits >> (4 + k) & 1 && bits >> (24 + k) & 1) {
            exit_kind = 1;
            break;
        }
        if (k == uniform) {
            exit_kind = 2;
            break;
        }
    }
    return chosen * 10 + exit_kind;
}

static unsigned duffs_device(unsigned count) {
    unsigned hash = 1, rounds = (count + 3) / 4;
    switch (count % 4) {
    case 0:
        do {
            hash = hash * 3 + 1;
            __attribute__((fallthrough));
        case 3: hash = hash * 5 + 2; __attribute__((fallthrough));
        case 2: hash = hash * 7 + 3; __attribute__((fallthrough));
        default: hash = hash * 11 + rounds;
        } while (--rounds > 0);
    }
    return hash;
}

static unsigned three_entries(uint64_t bits) {
    unsigned hash = 0, fuel = bits >> 60;
    if (bits % 3 == 1) goto second;
    if (bits % 3 == 2) goto third;
first:
    hash = hash * 31 + 1;
    if ((bits >>= 1) & 1) goto third;
second:
    hash = hash * 31 + 2;
    if (fuel-- == 0) return hash;
    if ((bits >>= 1) & 1) goto first;
third:
    hash = hash * 31 + 3;
    if (fuel-- == 0) return ~hash;
    if ((bits >>= 1) & 1) goto second;
    goto first;
}

static long out_of_three_loops(uint64_t bits) {
    long sum = 0;
    int a, b = -1, c = -1;
    for (a = 0; a < 4; a++) {
        for (b = 0; b < (int)(bits >> a & 3); b++)
            for (c = 0; c < 5; c++) {
                uint64_t roll = scramble(bits + sum) % 24;
                sum += a + b + c + 1;
                if (roll == 0) goto done;
                if (roll == 1) goto next;
                if (roll == 2) return -sum;
                if (roll < 6) break;
            }
        sum += 100;
    next:;
    }
done:
    return sum * 1000 + a * 100L + b * 10L + c;
}

static unsigned interpreter(uint64_t program) {
    unsigned stack[8] = {1, 2}, depth = 2;
    for (; program; program >>= 4) switch (program & 15) {
        case 0:
        case 1:
            if (depth < 8) stack[depth++] = (unsigned)program;
            break;
        case 2:
            if (depth < 2) continue;
            depth--;
            stack[depth - 1] += stack[depth];
            break;
        case 5: stack[depth - 1] *= 5; break;
        case 9:
            for (unsigned k = 0; k < depth; k++) stack[k] ^= k;
            break;
        case 15: return stack[0];
        default: stack[0]++;
        }
    return stack[depth - 1] + depth;
}

// Dense cases become a table, and sparse ones a tree of comparisons.
static long switches(long key) {
    long result;
    switch (key % 7) {
    case 0: result = 13; break;
    case 1: result = 5; break;
    case 2: result = 88; break;
    case 3: result = -4; break;
    case 5: result = 21; break;
    default: result = 0;
    }
    switch (key * 0x40000000) {
    case 0: return result + 100;
    case 0x100000000: return result + 200;
    case -0x80000000L: return result + 300;
    default: return result;
    }
}

// The two variables change places at once, and only in the lanes that go round again.
static long rotating_variables(long rounds) {
    long a = 1, b = 2, c = 3;
    while (rounds-- > 0) {
        long first = a;
        a = b, b = c, c = first;
    }
    return a * 100 + b * 10 + c;
}

int main(void) {
    enum { N = 1003 };
    int *table = ZEROED(int, 21);
    for (int k = 0; k < 21; k++) table[k] = k * k;
    // A shift of 6 makes whole vectors agree.
    for (int shift = 0; shift <= 6; shift += 3) {
        check_context("shift %d", shift);
        CHECK_VALUES(N, collatz_steps((i >> shift) + 1) * 1000 + rotating_variables((i >> shift) % 5));
        CHECK_VALUES(N, values_after_a_loop(scramble(i >> shift), table));
        for (int uniform = 0; uniform < 5; uniform++)
            CHECK_VALUES(N, uniform_parts_of_varying_branches(scramble(i >> shift), uniform));
        CHECK_VALUES(N, duffs_device((unsigned)(i >> shift) % 23 + 1));
        CHECK_VALUES(N, three_entries(scramble(i >> shift)));
        CHECK_VALUES(N, out_of_three_loops(scramble(i >> shift)));
        CHECK_VALUES(N, interpreter(scramble(i >> shift)) + switches((i >> shift) - 5));
    }
    hd_free(table);
    return verdict();
}
