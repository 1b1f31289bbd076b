#include <heddle.h>

int main(void) {
    int hits = 0;
    hd_for(i, 10) hd_atomic_add(&hits, 1); // error: hits
    return hits != 10;                     // note: hd_new
}
