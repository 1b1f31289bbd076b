#include <heddle.h>

int main(int count, char **arguments) {
    int *out = hd_new(int, 10);
    if (count > 1 && arguments[1]) goto inside; // error: kernel
    hd_for(i, 10) {                             // NOLINT(clang-analyzer-core.CallAndMessage)
    inside:
        out[0] = 1;
    }
}
