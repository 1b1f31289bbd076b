// Clang itself refuses this file.
#include <heddle.h>

typedef hd_array(float, 1) vector;
typedef hd_array(float, 2) matrix;
typedef hd_array(int, 1) counts;
typedef hd_array(float, 9) too_deep; // error: rank 1 to 8

void misuse(vector v, matrix m, counts c) {
    hd_for(i, 4) hd_at(m, i) = 0;                  // error: hd_at, one index for each dimension
    hd_at(v, 1.5) = 0;                             // error: invalid operands
    m = hd_array_new(matrix, "m", HD_HOST, 4);     // error: hd_array_new, each dimension
    v = hd_array_slice(vector, m, HD_ALL, HD_ALL); // error: hd_array_slice, rank
    c = hd_array_slice(counts, m, 0, HD_ALL);      // error: hd_array_slice, differ in type
    hd_array_copy(v, m);                           // error: hd_array_copy, ranks differ
    hd_array_copy(v, c);                           // error: hd_array_copy, differ in type
    hd_array_resize(m, 4);                         // error: hd_array_resize, rank 1
}
