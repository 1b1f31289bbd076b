#include <heddle.h>

int main(void) {
    long points = 0;
    hd_reduce(+, points) hd_for(j, 10) {
        points += 100;
        hd_for(i, 10) points++; // warning: hd_for
    }
    return points != 1100;
}
