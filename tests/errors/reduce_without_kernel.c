#include <heddle.h>

int main(void) {
    long total = 0;
    hd_reduce(+, total) for (long i = 0; i < 10; i++) total += i; // error: hd_reduce
    return total != 45;                                           // note: hd_for
}
