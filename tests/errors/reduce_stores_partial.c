#include <heddle.h>

int main(void) {
    long total = 0, *prefix = hd_new(long, 10);
    hd_reduce(+, total) hd_for(i, 10) {
        total += i;
        prefix[i] = total; // error: total
    }
}
