// Prints what a function of another file gives in a kernel.
#include <heddle.h>
#include <stdio.h>

long answer(long x);

int main(void) { printf("%ld\n", hd_eval(answer(5))); }
