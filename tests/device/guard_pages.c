// Vector accesses stay inside arrays that begin or end at an unmapped page. Only the cpu device follows such pointers.
#include <sys/mman.h>
#include <unistd.h>

#include "device.h"

// The array ends at the end of the page, or begins at its beginning.
#define PLACE(T, page, n, at_end) ((at_end) ? (T *)((page) + sysconf(_SC_PAGESIZE)) - (n) : (T *)(page))

static void whole_ranges(char *page, long n, bool at_end) {
    int *words = PLACE(int, page, n, at_end);
    long total = 0;
    hd_for(i, n) words[n - 1 - i] = (int)i;
    hd_reduce(+, total) hd_for(i, n) total += words[i] + (i > 0 ? words[i - 1] : 0) + (i + 1 < n ? words[i + 1] : 0);
    CHECK_EQUAL(total, 3 * n * (n - 1) / 2 - (n - 1));
    CHECK_EQUAL(hd_count(words, n, 0), 1);

    unsigned char *bytes = PLACE(unsigned char, page, n, at_end);
    total = 0;
    hd_for(i, n) bytes[i] = 3;
    hd_reduce(+, total) hd_launch(2, 64) {
        long i = hd_global_idx().x;
        if (i < n) total += bytes[i];
    }
    CHECK_EQUAL(total, 3 * n);
    CHECK_EQUAL(hd_count(bytes, n, 3), n);
}

// A wide load that covers a stride would run past the last element.
static void every_third(char *page, long n, bool at_end) {
    double *reals = PLACE(double, page, 3 * n - 2, at_end), total = 0;
    hd_for(i, n) reals[3 * i] = 2;
    hd_reduce(+, total) hd_for(i, n) total += reals[3 * i];
    CHECK_EQUAL(total, 2 * n);
}

static void rows_of_a_nest(char *page, long n, bool at_end) {
    short *cells = PLACE(short, page, 3 * n, at_end);
    hd_for(j, 3)
        hd_for(i, n) cells[j * n + i] = 9;
    WAIT();
    CHECK_EQUAL(hd_count(cells, 3 * n, 9), 3 * n);
}

static void strings_end_at_the_edge(char *page, long n) {
    char *text = PLACE(char, page, n, true);
    memset(text, 'x', n);
    text[n - 1] = 0;
    long total = 0;
    hd_reduce(+, total) hd_for(i, n) total += (long)strlen(text + i) + (strcmp(text + i, text) == 0);
    CHECK_EQUAL(total, n * (n - 1) / 2 + 1);
}

int main(void) {
    if (!device_is("cpu")) return SKIPPED;
    long size = sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *page = pages + size;
    if (pages == MAP_FAILED || mprotect(page, size, PROT_READ | PROT_WRITE)) abort();
    for (long n = 1; n <= 128; n++) {
        check_context("%ld elements", n);
        for (int at_end = 0; at_end < 2; at_end++) {
            whole_ranges(page, n, at_end);
            every_third(page, n, at_end);
            rows_of_a_nest(page, n, at_end);
        }
        strings_end_at_the_edge(page, n);
    }
    munmap(pages, 3 * size);
    return verdict();
}
