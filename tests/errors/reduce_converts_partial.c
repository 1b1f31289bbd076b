#include <heddle.h>
#include <string.h>

static int smaller(int a, int b) { return a < b ? a : b; }

#pragma clang diagnostic ignored "-Wsign-compare"
int main(void) {
    int longest = 0;
    long least = 1000;
    hd_reduce(max, longest) hd_for(i, 10) {
        size_t length = strlen(i % 2 ? "abc" : "hello");
        if (length > longest) longest = (int)length; // error: longest, converted, identity
    }
    hd_reduce(min, least) hd_for(i, 10) least = smaller((int)least, (int)i); // error: least, converted
    return longest + (int)least;
}
