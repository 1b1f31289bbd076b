// Kernels in and around the scopes of variables with cleanups, which under -fexceptions have landing pads.
#include <assert.h>
#include <heddle.h>
#include <stdio.h>

static void release(long **memory) { hd_free(*memory); }
void double_it(long **cell) { **cell *= 2; }
long successor(long k) { return k + 1; }

int main(void) {
    __attribute__((cleanup(release))) long *cells = hd_new(long, 100);
    long sum = 0;
    hd_for(j, 10)
        hd_for(i, successor(9)) {
            __attribute__((cleanup(double_it))) long *cell = &cells[j * 10 + i];
            assert(i < 10);
            *cell = successor(i);
            if (i % 2) continue;
            hd_for(k, 2) hd_device_only *cell += successor(k);
        }
    hd_reduce(+, sum) hd_for(i, 100) sum += successor(cells[i]);
    hd_host_only printf("%ld\n", sum);
}
