// A short body over a range that fills the device, where a GPU's thread runs several iterations in step.
#include "device.h"

// Enough for every thread that the device can hold to have four.
static long busy_count(void) { return 4096L * hd_device_info(hd_current_device())->compute_units; }

static void one_dimension(long lower, long count, long step) {
    long upper = lower + count * step, *out = ZEROED(long, count + 2), *other = ZEROED(long, count);
    // Each iteration reads what it has just written, through pointers that might be the same.
    long *first = out + 1, *again = first;
    hd_for(i, lower, upper, step) {
        long k = (i - lower) / step;
        first[k] += i;
        other[k] = again[k] + 1;
        first[k] *= 3;
    }
    WAIT();
    check_context("%ld from %ld by %ld", count, lower, step);
    for (long k = 0; k < count; k++) CHECK(first[k] == 3 * (lower + k * step) && other[k] == lower + k * step + 1);
    CHECK(out[0] == 0 && out[count + 1] == 0);
    hd_free(out);
    hd_free(other);
}

static void three_dimensions(long planes, long rows, long columns, long step) {
    int (*out)[rows * step + 2][columns + 2] = zeroed_bytes((size_t)planes * sizeof *out);
    hd_for(z, planes)
        hd_for(y, 1, rows * step + 1, step)
            hd_for(x, 1, columns + 1) out[z][y][x] += (int)(z * 1000003 + y * 1009 + x);
    WAIT();
    check_context("%ld by %ld by %ld", planes, rows, columns);
    for (long z = 0; z < planes; z++)
        for (long y = 0; y < rows * step + 2; y++)
            for (long x = 0; x < columns + 2; x++) {
                bool is_inside = x >= 1 && x <= columns && y >= 1 && y <= rows * step && (y - 1) % step == 0;
                CHECK_EQUAL(out[z][y][x], is_inside ? z * 1000003 + y * 1009 + x : 0);
            }
    hd_free(out);
}

static void reduction_that_stores(long count, long step) {
    double *values = ZEROED(double, count), sum = 0;
    long largest = -1;
    hd_reduce(+, sum) hd_reduce(max, largest) hd_for(i, 0, count * step, step) {
        values[i / step] += (double)(i % 1001);
        sum += values[i / step];
        if (i > largest) largest = i;
    }
    double expected = 0;
    for (long k = 0; k < count; k++) {
        CHECK(values[k] == (double)(k * step % 1001));
        expected += values[k];
    }
    CHECK(sum == expected);
    CHECK_EQUAL(largest, (count - 1) * step);
    hd_free(values);
}

int main(void) {
    long count = busy_count();
    one_dimension(1, count + 700, 1);
    one_dimension(-7, count + 1, 3);
    three_dimensions(count / (19L * 35) + 1, 19, 35, 1);
    three_dimensions(2, count / 400 + 2, 200, 2);
    // Tiles of 16 strips, and a last one that ends inside a batch.
    reduction_that_stores(32 * 1024 + 32 * 13 + 5, 2);
    return verdict();
}
