#include <heddle.h>
#include <math.h>

int main(void) {
    double least = 1;
    hd_reduce(min, least) hd_for(i, 10) least = fmax(least, (double)i); // error: least
    return least < 1;
}
