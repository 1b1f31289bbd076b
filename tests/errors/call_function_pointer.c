#include <heddle.h>

static int twice(int x) { return 2 * x; }
static int square(int x) { return x * x; }

int main(int count, char **arguments) {
    int (*chosen)(int) = count > 1 && arguments[1] ? twice : square, *out = hd_new(int, 10);
    hd_for(i, 10) out[i] = chosen(7); // error: pointer
}
