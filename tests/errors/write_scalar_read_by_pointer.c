// The later read does not name the variable.
#include <heddle.h>

int main(void) {
    long last = 0, *alias = &last;
    hd_for(i, 10) last = i; // error: last
    return *alias != 9;
}
