// Has no kernel of its own, so any compiler may compile it.
#include <heddle.h>
#include <stdio.h>

int main(void) {
    int values[] = {3, 4, 5}, *x = hd_new(int, 3);
    hd_copy(x, values, 3);
    printf("%s %d %ld\n", hd_device_info(hd_current_device())->backend, hd_warp_size(), (long)hd_sum(x, 3));
    return 0;
}
