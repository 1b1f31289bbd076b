#include <heddle.h>

int main(void) {
    long *out = hd_new(long, 10);
    hd_for(i, 10) out[i] = hd_thread_idx().x; // error: hd_thread_idx
} // note: hd_launch
