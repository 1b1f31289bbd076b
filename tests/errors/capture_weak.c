#include <heddle.h>

extern int optional __attribute__((weak));

int main(void) { return hd_eval(&optional ? optional : 0); } // error: optional, weak
