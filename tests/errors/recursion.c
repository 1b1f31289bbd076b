#include <heddle.h>

static long factorial(long n) { return n < 2 ? 1 : n * factorial(n - 1); } // error: factorial

int main(void) { return hd_eval(factorial(5)) != 120; } // note: recursion
