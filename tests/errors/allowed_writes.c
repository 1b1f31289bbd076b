// Each of these writes is to the kernel's own variable, to a private scalar, or through a captured pointer.
#include <heddle.h>

static void set(long *place, long value) { *place = value; }
static long read_only(const long *place) { return *place; }

int main(void) {
    long scratch = 5, outer = 2, total = 0;
    struct {
        long *cells;
    } view = {hd_new(long, 10)};
    hd_for(i, 10) {
        long own[2];
        set(&own[i % 2], read_only(&outer));
        scratch = own[i % 2];
        set(&view.cells[i], scratch);
    }
    scratch = 3;
    hd_reduce(+, total) hd_for(i, 10) total += view.cells[i] * scratch;
    return total != 60;
}
