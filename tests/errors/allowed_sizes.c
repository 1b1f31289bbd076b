// Just under the limits. The large array is not named by a kernel, and the constant one is not captured.
#include <heddle.h>

static int unused_by_kernels[1 << 20];
static const char constant[1 << 20] = {1};

int main(void) {
    char captured[65000] = {2};
    long total = unused_by_kernels[0]++;
    hd_reduce(+, total) hd_for(i, 65000) total += captured[i] + constant[i];
    hd_reduce(+, total) hd_for(i, 3) {
        char own[65000] = {0};
        int vla = 4, vlan[2] = {2, 2}; // clang's name for a variable-length array
        own[i] = (char)vla;
        total += own[i / vlan[i % 2]];
    }
    return total != 7;
}
