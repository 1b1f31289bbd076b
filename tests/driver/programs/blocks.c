#include <heddle.h>

void exchange(float *values, const int *sources, int threads) {
    hd_launch(4, threads) {
        hd_shared float cells[1024];
        float own = values[hd_global_idx().x];
        cells[hd_thread_idx().x] = hd_shfl(own, sources[hd_lane()]);
        own += hd_shfl_xor(own, 1);
        hd_barrier();
        values[hd_global_idx().x] = own + cells[0];
    }
    hd_launch(4, hd_dim(10, 10)) values[hd_thread_idx().y] = 0;
}
