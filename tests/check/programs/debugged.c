#include <heddle.h>

struct point {
    int x;
    double y;
};

static int bias = 40;

static int twice(int value) {
    int doubled = 2 * value;
    return doubled; // in a callee
}

int main(int argc, char **argv) {
    (void)argv;
    int *out = hd_new(int, 64), scale = argc + 2, fixed = 9, weights[3] = {5, 6, 7};
    hd_for(j, 2)
        hd_for(i, 4) {
            int product = (int)i * scale + fixed, unused = product + 1, own[2] = {11, 12};
            struct point point = {product, 0.5};
            own[i % 2] += weights[j];
            out[j * 4 + i] = twice(point.x) + own[j] + bias; // in a loop
        }
    hd_launch(1, 4) {
        hd_shared int cells[4];
        int t = (int)hd_thread_idx().x, before = t * 10;
        cells[t] = before + 1;
        hd_barrier();
        out[t] = cells[3 - t]; // after a barrier
    }
    // The kernels keep what they were launched with.
    bias = scale = 0;
    hd_free(out);
    return hd_wait();
}
