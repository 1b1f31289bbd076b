#include <heddle.h>

struct table {
    long cells[8];
};

static long clear(struct table copy) {
    hd_for(i, 8) copy.cells[i] = 0; // error: copy
    return copy.cells[0];
}

int main(void) { return (int)clear((struct table){{1}}); }
