// Built twice. Its kernel is still queued when it returns.
#include <heddle.h>
#include <stdio.h>

#ifndef NUMBER
#define NUMBER 1
#endif

void speak(void) {
    hd_launch(1, 1) printf("%d", NUMBER);
}
