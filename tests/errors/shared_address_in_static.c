#include <heddle.h>

int main(void) {
    hd_launch(2, 32) {
        hd_shared int even[32], odd[32];
        static int *const buffers[] = {even, odd}; // error: buffers, static, even
        buffers[hd_lane() % 2][hd_lane()] = 1;
    }
}
