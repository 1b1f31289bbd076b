#include <heddle.h>

static void settle(void) {
    __asm__ volatile("nop"); // error: assembly
}

int main(void) {
    hd_for(i, 10) settle(); // note: settle
}
