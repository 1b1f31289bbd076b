// The callee is named at the call, so nothing is chosen at run time.
#include <heddle.h>

static int twice(int x) { return 2 * x; }
static int apply(int (*function)(int), int x) { return function(x); }

int main(void) { return hd_eval(apply(twice, apply(twice, 7))) != 28; }
