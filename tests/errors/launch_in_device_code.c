#include <heddle.h>

static void clear(int *out) {
    hd_launch(1, 32) out[hd_thread_idx().x] = 0; // error: hd_launch
}

int main(void) {
    int *out = hd_new(int, 320);
    hd_for(i, 10) clear(out + 32 * i); // note: clear
}
