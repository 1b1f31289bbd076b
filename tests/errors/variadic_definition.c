#include <heddle.h>
#include <stdarg.h>

static int first_of(int count, ...) {
    va_list arguments;
    va_start(arguments, count);
    int first = va_arg(arguments, int);
    va_end(arguments);
    return first;
}

int main(void) {
    return hd_eval(first_of(1, 0)); // error: variadic, first_of
}
