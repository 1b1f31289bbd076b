#include <heddle.h>

int main(void) {
    float level = 0;
    hd_reduce(|, level) hd_for(i, 10) level += 1; // error: level
    return level != 10;
}
