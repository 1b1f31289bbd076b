// A kernel whose library calls _FORTIFY_SOURCE replaces.
#include <heddle.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    hd_for(i, 3, 4) {
        char text[16];
        memset(text, 0, 4 * i);
        memcpy(text, "hello", i + 2);
        printf("%s %ld\n", text, i);
    }
    return hd_wait() != HD_OK;
}
