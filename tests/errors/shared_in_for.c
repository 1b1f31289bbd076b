#include <heddle.h>

int main(void) {
    long *out = hd_new(long, 10);
    hd_for(i, 10) {
        hd_shared long cells[10];
        out[i] = cells[i] = i; // error: cells
    } // note: hd_launch
}
