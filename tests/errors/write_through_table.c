#include <heddle.h>

static double even[100], odd[100];

int main(void) {
    hd_for(i, 100) {
        double *buffers[] = {even, odd};
        buffers[i % 2][i] = 1; // error: even, odd
    }
}
