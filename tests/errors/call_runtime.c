#include <heddle.h>

int main(void) {
    void **blocks = hd_new(void *, 10);
    hd_for(i, 10) blocks[i] = hd_malloc(8); // error: hd_malloc
}
