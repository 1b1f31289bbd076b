#include <heddle.h>

// Clang tests a long range in a block of its own, which it puts at the end of the function.
int main(int count, char **words) {
    int weight = 0, high = 0;
    switch (count) {
    case 0: weight = !words[0]; break;
    case 1 ... 200: weight = 2;
    }
    hd_reduce(+, high) hd_for(i, 256) {
        if (i % 2) continue;
        switch (i) {
        case 0 ... 127: break;
        case 128 ... 255: high += weight;
        }
    }
    return high != 128;
}
