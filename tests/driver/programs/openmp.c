// Kernels inside OpenMP's constructs see shared and private variables as any others.
#include <heddle.h>
#include <stdio.h>

static long sum_below(long n) {
    long sum = 0;
    hd_reduce(+, sum) hd_for(i, n) sum += i;
    return sum;
}

int main(int count, char **words) {
    (void)words;
    int width = count + 1, table[4] = {1, 2, 3, 4};
    long scale = 3, offset = 5, total = 0, last = 0, (*rows)[width] = hd_malloc_unified(4 * sizeof *rows);
#pragma omp parallel num_threads(3) firstprivate(offset)
    {
#pragma omp for
        for (int row = 0; row < 4; row++) {
            hd_for(i, width) rows[row][i] = scale * table[row] + offset + i;
            hd_wait();
        }
#pragma omp critical
        hd_reduce(+, total) hd_for(row, 4) total += rows[row][1];
#pragma omp single
#pragma omp task
        last = sum_below(10);
    }
    printf("%ld %ld\n", total, last);
    hd_free(rows);
}
