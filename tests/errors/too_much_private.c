#include <heddle.h>

static int spread(long i) {
    int cells[20000] = {0};
    cells[i] = 1;
    return cells[i / 2];
}

int main(void) {
    int *out = hd_new(int, 10);
    hd_for(i, 10) out[i] = spread(i); // error: 64 KiB
} // note: cells
