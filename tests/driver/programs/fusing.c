// Prints 0 unless the product and the difference are fused.
#include <heddle.h>
#include <stdio.h>

int main(void) {
    volatile double x = 1 + 0x1p-30;
    printf("%a\n", hd_eval(x * x - (1 + 0x1p-29)));
}
