#include <heddle.h>

int main(void) {
    float samples[10] = {0};
    hd_for(i, 10) samples[i] = 1; // error: samples
    return samples[0] != 1;       // note: hd_new
}
