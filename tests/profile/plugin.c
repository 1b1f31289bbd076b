// Its kernel may still be queued when it is unloaded.
#include <heddle.h>

void in_plugin(int *p) {
    hd_region("the plug-in's region");
    hd_for(i, 1) p[i] = 1;
}
