// hd_reduce_by_key over double and double complex.
typedef double part;
#include "run_sums.h"

void hd_impl_add_up_runs_of_doubles(struct marks marks, void *sums, int type, const void *values, int value_type,
                                    void *leads) {
    add_up_runs(marks, sums, type, values, value_type, leads);
}
