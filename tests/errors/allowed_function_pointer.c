#include <heddle.h>

static int twice(int x) { return 2 * x; }
static int square(int x) { return x * x; }

int optional(int x) __attribute__((weak));

int main(int count, char **arguments) {
    int (*chosen)(int) = count > 1 && arguments[1] ? twice : square;
    return hd_eval(optional ? optional(7) : chosen(7)) != 49;
}
