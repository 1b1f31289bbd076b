// Both calls are tail calls, which an optimiser would turn into a loop.
#include <heddle.h>

static bool is_odd(long n);
static bool is_even(long n) { return n == 0 || is_odd(n - 1); }
static bool is_odd(long n) { return n != 0 && is_even(n - 1); } // error: is_even

int main(void) { return !hd_eval(is_even(4)); } // note: recursion, is_odd
