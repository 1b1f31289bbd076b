#include <heddle.h>

int main(void) {
    double total = 1;
    hd_reduce(+, total) hd_for(i, 1, 10) total *= (double)i; // error: total
    return total < 1;
}
