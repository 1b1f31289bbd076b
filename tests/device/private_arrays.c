// A thread's own arrays, however they are indexed, filled and copied.
#include "device.h"

static long by_uniform_index(long i, int count) {
    float row[40];
    for (int k = 0; k < count; k++) row[k] = (float)(i * k % 100);
    float sum = 0;
    for (int k = 0; k < count; k++) sum += row[k] * row[count - 1 - k];
    return (long)sum;
}

static long by_own_index(uint64_t bits, int count) {
    short tally[4][8] = {0};
    for (int k = 0; k < count; k++)
        if (bits >> k & 1) tally[k % 4][bits >> (k + 1) & 7]++;
    return tally[bits & 3][bits >> 2 & 7] * 100 + tally[count % 4][3];
}

static long filled_and_copied(uint64_t bits, int count) {
    int from[12] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8}, to[24];
    memset(to, (int)(bits & 3), sizeof to);
    from[bits % 12] = count;
    if (bits & 16) memcpy(to + 4, from, sizeof from);
    memcpy(from, from + 8, 4 * sizeof *from);
    return to[(bits >> 8) % 24] * 100L + from[(bits >> 16) % 12];
}

static long of_structs(uint64_t bits, int count) {
    struct {
        int key;
        float weight;
    } alike[8];
    struct {
        char tag;
        double weight;
    } mixed[8];
    for (int k = 0; k < count % 8 + 1; k++) {
        alike[k].key = (int)(bits >> k & 255), alike[k].weight = (float)k;
        mixed[k].tag = (char)(bits >> k & 63), mixed[k].weight = k * 2;
    }
    int k = (int)(bits % (unsigned)(count % 8 + 1));
    return alike[k].key * 10000L + (long)alike[k].weight * 1000 + mixed[k].tag * 10L + (long)mixed[k].weight;
}

static long as_bytes_too(uint64_t bits) {
    unsigned words[6];
    for (unsigned k = 0; k < 6; k++) words[(k + bits) % 6] = (unsigned)(bits >> k);
    return ((unsigned char *)words)[bits % 24];
}

// All threads store the same, so a compiler may take the stores for the loop's and not for each thread's.
static long only_read(long i) {
    int table[4];
    memset(table, 7, sizeof table);
    return table[i * i % 7 % 4];
}

int main(void) {
    enum { N = 1003 };
    for (int count = 1; count <= 40; count += 13) {
        check_context("count %d", count);
        CHECK_VALUES(N, by_uniform_index(i, count) * 10000 + by_own_index(scramble(i), count));
        CHECK_VALUES(N, filled_and_copied(scramble(i), count));
        CHECK_VALUES(N, of_structs(scramble(i), count) * 256 + as_bytes_too(scramble(i) >> 1));
    }
    CHECK_VALUES(N, only_read(i));
    return verdict();
}
