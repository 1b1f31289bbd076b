// Prints the warp size as the macros, the host and a kernel see it.
#include <heddle.h>
#include <stdio.h>

#ifdef HD_WARP_SIZE
enum { PINNED = HD_WARP_SIZE };
#else
enum { PINNED = 0 };
#endif
enum { MOST = HD_WARP_SIZE_MAX };

int main(void) {
    printf("pinned %d, most %d, host %d, device %d\n", PINNED, MOST, hd_warp_size(), hd_eval(hd_warp_size()));
}
