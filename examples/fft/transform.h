// A 2-D Fourier transform in place, in the order of the current queue. fftw.c and cufft.c each provide it.
#ifndef TRANSFORM_H
#define TRANSFORM_H

#include <complex.h>
#include <heddle.h>

typedef hd_array(double complex, 2) grid;
enum direction { FORWARD = -1, BACKWARD = 1 }; // the sign in the exponent

// Where the library needs the grid to be.
extern const hd_space transform_space;

// Does not scale. Gives false, and says why, if the library fails.
bool transform(grid values, enum direction direction);

#endif
