// Prints the result of a kernel in a static library, of one in a shared library, and of its own.
#include <heddle.h>
#include <stdio.h>

long in_archive(void), in_shared(void);

int main(void) { printf("%ld %ld %d\n", in_archive(), in_shared(), hd_eval(hd_on_device() ? 7 : 0)); }
