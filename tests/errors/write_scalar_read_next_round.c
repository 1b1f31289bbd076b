// The read that follows the kernel stands above it in the source.
#include <heddle.h>

int main(void) {
    long last = 0, seen = 0;
    for (int round = 0; round < 2; round++) {
        seen += last;
        hd_for(i, 10) last = i; // error: last
    }
    return seen != 9;
}
