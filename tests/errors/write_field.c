#include <heddle.h>

int main(void) {
    struct {
        int width, height;
    } size = {1, 2};
    hd_launch(1, 1) size.height = 3; // error: size
    return size.height != 3;
}
