// Counts and indices pass 2^31 and 2^32. Pages that are only read take no memory.
#include <sys/mman.h>

#include "device.h"

static const long marks[] = {5, (1L << 31) - 2, 1L << 31, (1L << 32) - 1, 1L << 32, (1L << 32) + 70};
static const long total = (1L << 32) + 71;

static void counts_on_host_memory(const char *bytes) {
    CHECK_EQUAL(hd_count(bytes, (1L << 31) - 1, 1), 2);
    CHECK_EQUAL(hd_count(bytes, total, 1), LENGTH(marks));
    CHECK_EQUAL(hd_count(bytes, total, 0), total - LENGTH(marks));
    CHECK_EQUAL(hd_count_if(bytes, total, x, !x), total - LENGTH(marks));
    CHECK_EQUAL(hd_sum(bytes, total), LENGTH(marks));
    char kept[LENGTH(marks)] = {0};
    CHECK_EQUAL(hd_copy_if(kept, bytes, total, x, x), LENGTH(marks));
    CHECK_SAME(kept, "\1\1\1\1\1\1", LENGTH(marks));
}

static void searches_on_host_memory(char *bytes) {
    CHECK_EQUAL(hd_find(bytes + 6, (1L << 31) - 7, 1), (1L << 31) - 8);
    bytes[total - 1] = 2;
    CHECK_EQUAL(hd_find(bytes, total, 2), total - 1);
    CHECK_EQUAL(hd_find_if(bytes, total, x, x > 1), total - 1);
    CHECK_EQUAL(hd_max_element(bytes, total), total - 1);
    CHECK_EQUAL(hd_lower_bound(bytes, total, 2), total - 1);
    bytes[total - 1] = 1;
}

static void a_kernel_reads_it_all(const char *bytes) {
    long positions = 0, expected = 0;
    hd_reduce(+, positions) hd_for(i, total) {
        if (bytes[i]) positions += i;
    }
    for (long k = 0; k < LENGTH(marks); k++) expected += marks[k];
    CHECK_EQUAL(positions, expected);
}

// Neither extent is large, but their product is.
static void products_of_extents(void) {
    long *last = ZEROED(long, 2), rows = 65537, columns = 65539, blocks = (1L << 22) + 1;
    hd_for(j, rows)
        hd_for(i, columns) {
            if (j == rows - 1 && i == columns - 1) last[0] += j * columns + i;
        }
    hd_launch(blocks, 1024) {
        if (hd_block_idx().x == blocks - 1 && hd_thread_idx().x == 1023) last[1] += hd_global_idx().x;
    }
    WAIT();
    CHECK_EQUAL(last[0], rows * columns - 1);
    CHECK_EQUAL(last[1], blocks * 1024 - 1);
    hd_free(last);
}

int main(void) {
    char *bytes = mmap(NULL, total, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (bytes == MAP_FAILED) return SKIPPED;
    for (long k = 0; k < LENGTH(marks); k++) bytes[marks[k]] = 1;
    counts_on_host_memory(bytes);
    searches_on_host_memory(bytes);
    if (device_is("cpu")) a_kernel_reads_it_all(bytes);
    munmap(bytes, total);
    products_of_extents();
    return verdict();
}
