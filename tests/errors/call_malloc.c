#include <heddle.h>
#include <stdlib.h>

// An optimiser would remove the pair. The error must not depend on that.
int main(void) {
    hd_for(i, 10) {
        void *scratch = malloc(8); // error: malloc
        free(scratch);
    }
}
