#include "inputs.h"

#include "formulas.h"

#include <string.h>

// A row of the sparse matrix has 4 to 28 entries, within a band about the diagonal.
enum { MEAN_ENTRIES = 16, ENTRY_SPREAD = 12, BAND = 4096 };

long sparse_length(int input, long n) { return input == 0 ? n + 1 : input == 3 ? n : MEAN_ENTRIES * n; }

// What a row has above the mean, its mirror image has below it.
static int row_entries(long row, long n) {
    int range = ENTRY_SPREAD + 1;
    return MEAN_ENTRIES + (int)(scramble(row) % range) - (int)(scramble(n - 1 - row) % range);
}

void arrange_sparse(void *const in[], long n) {
    int *starts = in[0], *columns = in[1];
    long band = n < BAND ? n : BAND;
    starts[0] = 0;
    for (long row = 0; row < n; row++) {
        int entries = row_entries(row, n), start = starts[row];
        long left = (n - band) * row / n, gap = band / entries;
        for (int k = 0; k < entries; k++)
            columns[start + k] = (int)(left + k * gap + (gap ? (long)(scramble(start + k) % gap) : 0));
        starts[row + 1] = start + entries;
    }
}

long search_length(int input, long n) { return input == 0 ? n : TABLE_SLOTS; }

// With three slots in four taken, a search that fails probes about 8 slots, and some probe over 100.
void arrange_search(void *const in[], long n) {
    enum { STORED = TABLE_SLOTS / 4 * 3 };
    int *keys = in[0], *table = in[1], stored[STORED];
    memcpy(stored, table, sizeof stored);
    memset(table, 0, TABLE_SLOTS * sizeof *table);
    for (int k = 0; k < STORED; k++) {
        int slot = first_slot(stored[k]);
        while (table[slot] && table[slot] != stored[k]) slot = (slot + 1) % TABLE_SLOTS;
        table[slot] = stored[k];
    }
    for (long i = 0; i < n; i++)
        if (keys[i] % 2) keys[i] = stored[keys[i] / 2 % STORED];
}

long bodies_length(int input, long n) {
    (void)input;
    return n * (long)(sizeof(struct body) / sizeof(float));
}

long accelerations_length(long n) { return n * (long)(sizeof(struct acceleration) / sizeof(float)); }

long softmax_length(long n) { return n * SOFTMAX_LENGTH; }

long logits_length(int input, long n) {
    (void)input;
    return softmax_length(n);
}

long bins_length(long n) {
    (void)n;
    return BINS;
}
