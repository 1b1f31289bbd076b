#include <heddle.h>

long in_archive(void) { return hd_eval(hd_on_device() ? 2 : 0); }
