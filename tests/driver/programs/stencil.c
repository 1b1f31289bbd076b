// Every access is consecutive across lanes, through int arithmetic.
#include <heddle.h>

void relax(float *next, const float *previous, int width, int height, float weight) {
    hd_for(row, 1, height - 1)
        hd_for(column, 1, width - 1) {
            int at = (int)row * width + (int)column;
            next[at] = weight * (previous[at - 1] + previous[at + 1] + previous[at - width] + previous[at + width]);
        }
}
