// Only device code needs `deeper`, so nothing on the host takes it from a library.
#include <heddle.h>

long deeper(long x);
long later();
__attribute__((weak)) long hook(void) { return 100; }
long tentative[2];

static long base = 30;
void set_base(long value) { base = value; }

long answer(long x) {
    hd_device_only return base + hook() + deeper(x) + later(x) + tentative[1]; // NOLINT(*-non-prototype)
    return 0;
}
