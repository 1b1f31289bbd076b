#include <heddle.h>

int main(void) {
    struct {
        float x, y;
    } centre = {0, 0};
    hd_reduce(+, centre) hd_for(i, 10) centre.x += 1; // error: centre
    return centre.x != 10;                            // note: hd_reduce_with
}
