// The second file of the serial test, which must share the first one's state.
#include "serial_other.h"

#define HEDDLE_SERIAL 1
#include <heddle.h>

int side_in_other_file(void) {
    int ran = 0;
    hd_host_only ran += 1;
    hd_device_only ran += 10;
    return ran;
}

long block_z_in_other_file(void) { return hd_block_idx().z; }

int *allocate_in_other_file(long n) { return hd_new(int, n); }
