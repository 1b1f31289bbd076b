#include <heddle.h>

int main(void) {
    long total = 0;
    hd_for(i, 10) {
        total += i; // error: total
    } // note: hd_reduce
    return total != 45;
}
