#include <heddle.h>

static int *watched;
static void watch(int *place) { watched = place; }

int main(void) {
    int twice = 0, *out = hd_new(int, 10);
    watch(&twice);
    hd_for(i, 10) {
        twice = 2 * (int)i; // error: twice, pointer
        out[i] = twice;
    }
    return *watched;
}
