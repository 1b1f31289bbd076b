// A GPU is chosen only for a program that has code for it. This gives heddle-info the choice that a user's program
// gets.
#include <heddle.h>

void launch_nothing(void) {
    hd_for(i, 0) continue;
}
