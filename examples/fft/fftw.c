// FFTW runs on the host, so it takes unified memory, after a wait. On the cpu device neither costs anything.
#include "transform.h"

#include <fftw3.h>
#include <stdio.h>

const hd_space transform_space = HD_UNIFIED;

bool transform(grid values, enum direction direction) {
    hd_wait();
    // Under any other flag than FFTW_ESTIMATE, planning may overwrite the values.
    fftw_plan plan = fftw_plan_dft_2d((int)values.extent[0], (int)values.extent[1], values.data, values.data, direction,
                                      FFTW_ESTIMATE);
    if (!plan) {
        fputs("poisson: FFTW has no plan\n", stderr);
        return false;
    }
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    return true;
}
