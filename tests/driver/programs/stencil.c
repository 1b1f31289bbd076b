// Every access is consecutive across lanes, through int arithmetic.
#include <heddle.h>

void relax(float *next, const float *previous, int width, int height, float weight) {
    hd_for(row, 1, height - 1)
        hd_for(column, 1, width - 1) {
            int at = (int)row * width + (int)column;
            next[at] = weight * (previous[at - 1] + previous[at + 1] + previous[at - width] + previous[at + width]);
        }
}

typedef hd_array(float, 1) row;
typedef hd_array(float, 2) matrix;
typedef hd_fortran_array(float, 3) field;

// And by the types of these arrays.
void take_layer(matrix layer, field whole, int level) {
    hd_for(j, layer.extent[0])
        hd_for(i, layer.extent[1]) {
            row part = hd_array_slice(row, whole, hd_bounds(2, 9), j + 1, level);
            hd_at(layer, j, i) = hd_at(whole, i + 1, j + 1, level) + hd_at(part, i);
        }
}
