// hd_sum. Floating-point numbers take a plain reduction, whose order is the same on every device.
#include "sums.h"

#include <complex.h>
#include <heddle.h>

#include "elements.h"

#define DEFINE_SUM(name, T)                                                                                            \
    static T name(const T *p, long n) {                                                                                \
        T sum = 0;                                                                                                     \
        hd_reduce(+, sum) hd_for(i, n) sum += p[i];                                                                    \
        return sum;                                                                                                    \
    }

DEFINE_SUM(sum_floats, float)
DEFINE_SUM(sum_doubles, double)
DEFINE_SUM(sum_complex_floats, float complex)
DEFINE_SUM(sum_complex_doubles, double complex)

// Flipping the sign bit adds the same amount to every signed integer, and makes it unsigned.
static uint64_t sum_integers(const struct hd_impl_work *work, int type) {
    int bytes = type_bytes(type);
    uint64_t flip = type_class(type) == HD_IMPL_SIGNED ? sign_bit(bytes) : 0;
    uint64_t sum = work->is_on_cpu ? hd_impl_cpu_sum(work->at[0], work->count, bytes, flip)
                                   : hd_impl_gpu_sum(work->at[0], work->count, bytes, flip, work->compute_units);
    return sum - flip * (uint64_t)work->count;
}

void hd_impl_sum(const void *p, long n, int type, void *sum, const char *file, int line) {
    HD_IMPL_EACH_PIECE(work, "hd_sum", file, line, n, HD_IMPL_ANSWERS, {p, type_bytes(type), HD_IMPL_READS}) {
        switch (type) {
        case HD_IMPL_CODE(HD_IMPL_REAL, sizeof(float)): *(float *)sum = sum_floats(p, n); break;
        case HD_IMPL_CODE(HD_IMPL_REAL, sizeof(double)): *(double *)sum = sum_doubles(p, n); break;
        case HD_IMPL_CODE(HD_IMPL_COMPLEX, sizeof(float complex)):
            *(float complex *)sum = sum_complex_floats(p, n);
            break;
        case HD_IMPL_CODE(HD_IMPL_COMPLEX, sizeof(double complex)):
            *(double complex *)sum = sum_complex_doubles(p, n);
            break;
        default: *(uint64_t *)sum = sum_integers(&work, type);
        }
    }
}
