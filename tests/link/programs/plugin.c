// With plugin_helper.c, a plug-in whose kernel needs the link stage and a table on the device.
#include <heddle.h>

extern long (*const steps[2])(long);

long part(void) {
    long total = 0;
    hd_reduce(+, total) hd_for(i, 10) total += steps[i % 2](i);
    return total;
}
