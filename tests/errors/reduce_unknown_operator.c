#include <heddle.h>

int main(void) {
    long total = 1;
    hd_reduce(/, total) hd_for(i, 1, 10) total /= i; // error: hd_reduce
    return total != 0;                               // note: min, max
}
