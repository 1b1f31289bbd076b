// Neither array is over the limit by itself.
#include <heddle.h>

static char first[40000];

int main(void) {
    char second[40000] = {0}, *out = hd_new(char, 40000);
    first[0] = 1;
    hd_for(i, 40000) out[i] = first[i] | second[i]; // error: 64 KiB
} // note: hd_new
