#include <heddle.h>

int main(void) {
    long points = 0;
    hd_reduce(+, points) hd_for(j, 10) {
        hd_for(i, j) points++; // warning: hd_for
    }
    return points != 45;
}
