#include <heddle.h>

int defined_elsewhere(int x);

int main(void) {
    int *out = hd_new(int, 10);
    hd_for(i, 10) out[i] = defined_elsewhere((int)i); // error: defined_elsewhere
}
