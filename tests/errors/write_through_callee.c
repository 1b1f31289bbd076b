#include <heddle.h>

static void set(int *place) {
    *place = 1; // error: flag
}
static void raise_flag(int *place) { set(place); }

int main(void) {
    int flag = 0;
    hd_for(i, 10) raise_flag(&flag); // note: set, raise_flag
    return !flag;
}
