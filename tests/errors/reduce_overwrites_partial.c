#include <heddle.h>

int main(void) {
    long total = 0;
    hd_reduce(+, total) hd_for(i, 10) total = i; // error: total
    return total != 45;
}
