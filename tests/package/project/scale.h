#pragma once

enum { FACTOR = 3 };

// Multiplies each element by FACTOR. Gives the current queue, to show which runtime it has.
void *scale(long *x, long n);
