// Indexing, views and references, in kernels and in host code.
#include <pthread.h>

#include "device.h"

typedef hd_array(int, 1) vector;
typedef hd_array(int, 2) matrix;
typedef hd_array(int, 3) cube;
typedef hd_fortran_array(int, 2) fortran_matrix;
typedef hd_fortran_array(int, 3) fortran_cube;
typedef hd_strided_array(int, 1) line;
typedef hd_strided_array(const int, 2) plane;

static int code_of(long i, long j, long k) { return (int)(i * 10000 + j * 100 + k); }

static int sum_of(line values) {
    int sum = 0;
    for (long k = values.lower[0]; k < hd_array_end(values, 0); k++) sum += hd_at(values, k);
    return sum;
}

static void orders_and_bounds(cube c, fortran_cube f) {
    hd_for(i, 3)
        hd_for(j, -2, 3)
            hd_for(k, 37) {
                hd_at(c, i, j, k) = code_of(i, j, k);
                hd_at(f, i + 1, j, k + 1) = hd_at(c, i, j, k);
            }
    WAIT();
    CHECK_EQUAL(hd_array_size(c), 3 * 5 * 37);
    CHECK(hd_array_is_contiguous(c) && hd_array_is_contiguous(f));
    for (long n = 0; n < hd_array_size(c); n++) {
        CHECK_EQUAL(c.data[n], code_of(n / 185, n / 37 % 5 - 2, n % 37));
        CHECK_EQUAL(f.data[n], code_of(n % 3, n / 3 % 5 - 2, n / 15));
    }
    typedef hd_fortran_array(char, 8) widest;
    char bytes[384];
    widest eight = hd_array_wrap(widest, "eight", bytes, 2, 2, 2, 2, 2, 2, 2, hd_bounds(-1, 1));
    CHECK_EQUAL(&hd_at(eight, 2, 1, 2, 1, 1, 2, 1, 1) - bytes, 1 + 4 + 32 + 256);
}

static void slices(cube c, fortran_cube f) {
    vector row = hd_array_slice(vector, c, 2, -1, HD_ALL);
    line column = hd_array_slice(line, c, 1, HD_ALL, 7), none = hd_array_slice(line, c, 0, 0, hd_span(99, 99));
    plane sparse = hd_array_slice(plane, c, hd_bounds(0, 2, 2), 0, hd_span(1, 37, 5));
    fortran_matrix block = hd_array_slice(fortran_matrix, f, hd_bounds(2, 3), HD_ALL, 5);
    CHECK(hd_array_is_contiguous(row) && !hd_array_is_contiguous(column) && !hd_array_is_contiguous(block));
    CHECK(sparse.extent[0] == 2 && sparse.extent[1] == 8 && column.lower[0] == -2 && hd_array_size(none) == 0);
    CHECK_EQUAL(hd_at(row, 36), code_of(2, -1, 36));
    CHECK_EQUAL(hd_at(column, -2), code_of(1, -2, 7));
    CHECK_EQUAL(hd_at(sparse, 1, 7), code_of(2, 0, 36));
    CHECK_EQUAL(hd_at(block, 1, -1), code_of(1, -1, 4));
    line of_slice = hd_array_slice(line, block, 2, hd_span(-1, 3, 3));
    CHECK_EQUAL(sum_of(of_slice), code_of(2, -1, 4) + code_of(2, 2, 4));
    CHECK_EQUAL(sum_of(hd_array_as(line, row)), 37 * code_of(2, -1, 18));
    matrix flat = hd_array_reshape(matrix, c, hd_span(1, 16), 37);
    CHECK(&hd_at(flat, 7, 3) == &hd_at(c, 1, -1, 3));

    int evaluations = 0, ends = 0;
    CHECK_EQUAL(hd_at((&row)[evaluations++], 1), code_of(2, -1, 1));
    CHECK_EQUAL(hd_array_size(hd_array_slice(line, (evaluations++, c), evaluations++, 0, hd_span(0, ends++ + 4))), 4);
    CHECK(evaluations == 3 && ends == 1);
}

static void views_in_kernels(cube c) {
    hd_scoped vector sums = hd_array_new(vector, "sums", HD_UNIFIED, 37);
    hd_for(k, 37) {
        hd_scoped line column = hd_array_retain(hd_array_slice(line, c, 2, HD_ALL, k));
        int own[6];
        fortran_matrix small = hd_array_wrap(fortran_matrix, "small", own, 2, 3);
        vector flat = hd_array_reshape(vector, small, 6);
        hd_at(small, 2, 2) = sum_of(column);
        hd_at(sums, k) = hd_at(flat, 3);
        hd_array_release(c);
    }
    WAIT();
    for (long k = 0; k < 37; k++) CHECK_EQUAL(hd_at(sums, k), 5 * code_of(2, 0, k));
    CHECK_EQUAL(hd_array_references(c), 1);
}

static void *retain_often(void *array) {
    for (int k = 0; k < 20000; k++) {
        hd_scoped cube kept = hd_array_retain(*(cube *)array);
    }
    return NULL;
}

static void references(cube c) {
    pthread_t other;
    CHECK_EQUAL(pthread_create(&other, NULL, retain_often, &c), 0);
    retain_often(&c);
    pthread_join(other, NULL);
    CHECK_EQUAL(hd_array_references(c), 1);

    line view = hd_array_slice(line, c, 1, HD_ALL, 7), kept = hd_array_retain(view);
    hd_array_release(view);
    CHECK_EQUAL(hd_array_references(c), 2);
    const int *elements = c.data;
    hd_array_release(c);
    hd_array_release(c);
    CHECK(!c.data && hd_array_size(c) == 0 && hd_array_references(kept) == 1);
    CHECK_EQUAL(hd_at(kept, 2), code_of(1, 2, 7));
    CHECK_EQUAL(strcmp(hd_array_label(kept), "cube"), 0);
    hd_array_release(kept);
    CHECK_EQUAL(hd_space_of(elements), HD_HOST);
}

int main(void) {
    char label[] = "cube";
    cube c = hd_array_new(cube, label, HD_UNIFIED, 3, hd_span(-2, 3), 37);
    hd_scoped fortran_cube f = hd_array_new(fortran_cube, "fortran", HD_PINNED, 3, hd_bounds(-2, 2), 37);
    label[0] = 't';
    orders_and_bounds(c, f);
    slices(c, f);
    views_in_kernels(c);
    references(c);
    return verdict();
}
