#include <heddle.h>
#include <stdlib.h>

typedef void release(void *);

// The pointer is stored and compared, and never called.
int main(void) {
    release *chosen = free, **table = hd_new_unified(release *, 40);
    hd_for(i, 40) table[i] = i % 2 ? chosen : NULL;
    return !(hd_eval(table[1] == free) && table[39] == free && !table[38]);
}
