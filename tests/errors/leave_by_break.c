#include <heddle.h>

int main(void) {
    int *out = hd_new(int, 10);
    hd_for(i, 10) {
        if (i == 5) break; // error: break
        out[i] = 1;        // note: continue
    }
}
