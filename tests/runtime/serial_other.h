#pragma once

// 1 on the host and 10 in a kernel.
int side_in_other_file(void);
long block_z_in_other_file(void);
int *allocate_in_other_file(long n);
