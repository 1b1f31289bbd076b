// A wrong index or shape is reported with its place, and nothing outside an array is touched.
#define HEDDLE_CHECK_BOUNDS 1

#include <limits.h>

#include "device.h"
#include "handler.h"

typedef hd_array(long, 1) vector;
typedef hd_fortran_array(long, 2) matrix;
typedef hd_strided_array(long, 1) line;

static struct caught caught;

#define CHECK_FAILS(words, ...)                                                                                        \
    catch_errors(&caught);                                                                                             \
    __VA_ARGS__;                                                                                                       \
    CHECK_CAUGHT(caught, __LINE__, words)
#define CHECK_EMPTY(words, ...) CHECK_FAILS(words, CHECK(hd_array_size(__VA_ARGS__) == 0))

static void indices(long first, long end, const char *message) {
    char label[] = "heat %s";
    matrix whole = hd_array_new(matrix, label, HD_UNIFIED, hd_bounds(-2, 40), 3);
    matrix m = hd_array_slice(matrix, whole, HD_ALL, hd_bounds(2, 2));
    hd_memset(whole.data, 0, sizeof(long) * 43 * 3);
    label[0] = 0;
    CHECK_FAILS(message, hd_for(i, first, end) hd_at(m, i, 1) = 1);
    CHECK_FAILS(message, for (long i = first; i < end; i++) hd_at(m, i, 1) = 1);
    CHECK(hd_at(whole, 40, 1) == 0 && hd_at(whole, -2, 3) == 0);
    CHECK_FAILS(message, (void)hd_array_slice(line, m, hd_span(first, end), 1));
    CHECK_FAILS(message, (void)hd_eval(hd_array_size(hd_array_slice(line, m, hd_span(first, end), 1))));
    // The array is gone before a GPU's failure is seen.
    const char *second = "index 2 is out of bounds for dimension 1 of the array 'heat %s', which has 1:1";
    CHECK_FAILS(second, hd_launch(1, 1) hd_at(m, 0, 2) = 1; hd_array_release(whole));
}

static void shapes(void) {
    hd_scoped matrix m = hd_array_new(matrix, "m", HD_DEVICE, 4, 6);
    hd_scoped vector v = hd_array_new(vector, "v", HD_DEVICE, 5);
    line row = hd_array_slice(line, m, 1, HD_ALL);
    CHECK_EMPTY("negative", hd_array_new(vector, "w", HD_HOST, -1));
    CHECK_EMPTY("overflows", hd_array_new(matrix, "w", HD_HOST, 1L << 31, 1L << 31));
    CHECK_EMPTY("HD_ALL", hd_array_new(vector, "w", HD_HOST, HD_ALL));
    CHECK_EMPTY("space", hd_array_new(vector, "w", (hd_space)7, 1));
    CHECK_EMPTY("out of memory: the array 'w'", hd_array_new(vector, "w", HD_DEVICE, 1L << 56));
    CHECK_EQUAL(caught.status, HD_ERROR_OUT_OF_MEMORY);
    CHECK_EMPTY("null", hd_array_wrap(vector, "w", NULL, 1));
    CHECK_EMPTY("step", hd_array_slice(line, v, hd_span(0, 5, 0)));
    CHECK_EMPTY("hd_strided_array", hd_array_as(vector, row));
    CHECK_EMPTY("not contiguous", hd_array_reshape(vector, row, 6));
    CHECK_EMPTY("count of elements", hd_array_reshape(vector, m, 25));
    CHECK_FAILS("extent 5 in the destination 'v', and 6 in the source 'm'", hd_array_copy(v, row));
    CHECK_FAILS("negative", CHECK(!hd_array_resize(v, -1)));
    CHECK_FAILS("negative", CHECK(!hd_array_append(v, v.data, -1)));
    CHECK_FAILS("overflows", CHECK(!hd_array_append(v, v.data, LONG_MAX)));
    CHECK_FAILS("out of memory", CHECK(!hd_array_resize(v, 1L << 56)));
    CHECK(v.extent[0] == 5 && hd_space_of(v.data) == HD_DEVICE);
}

int main(void) {
    indices(-2, 42, "index 41 is out of bounds for dimension 0 of the array 'heat %s', which has -2:40");
    indices(-3, 41, "index -3 is out of bounds for dimension 0 of the array 'heat %s', which has -2:40");
    shapes();
    return verdict();
}
