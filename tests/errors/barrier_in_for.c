#include <heddle.h>

int main(void) {
    hd_for(i, 10) hd_barrier(); // error: hd_barrier
} // note: hd_launch
