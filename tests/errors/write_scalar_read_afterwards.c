// The kernel assigns before it reads, but the value is wanted afterwards.
#include <heddle.h>

int main(void) {
    long last = 0;
    hd_for(i, 10) {
        last = i; // error: last
    }
    return last != 9; // note: hd_new, hd_eval
}
