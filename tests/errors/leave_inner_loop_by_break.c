#include <heddle.h>

int main(void) {
    int *out = hd_new(int, 100);
    hd_for(j, 10)
        hd_for(i, 10) {
            if (i == j) break; // error: break
            out[j * 10 + i] = 1;
        }
}
