#include <heddle.h>

int main(void) {
    int *out = hd_new(int, 64);
    hd_launch(1, 64) {
        if (hd_thread_idx().x >= 10) return 1; // error: return
        out[hd_thread_idx().x] = 1;            // note: continue
    }
    return 0;
}
