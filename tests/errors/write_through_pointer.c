#include <heddle.h>

int main(void) {
    int first = 0, second = 0, *out = hd_new(int, 10);
    hd_for(i, 10) {
        int *chosen = i % 2 ? &second : out + i;
        *chosen = first; // error: second
    }
    return second;
}
