#include <heddle.h>

int main(void) {
    int *out = hd_new(int, 10);
    hd_for(i, 10) {
        if (i == 5) goto done; // error: goto
        out[i] = 1;
    }
    hd_wait();
done:
    hd_free(out);
}
