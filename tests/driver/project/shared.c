#include <heddle.h>

long in_shared(void) { return hd_eval(hd_on_device() ? 3 : 0); }
