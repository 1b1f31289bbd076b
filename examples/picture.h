// Pictures of a field, for the examples that draw one.
#ifndef PICTURE_H
#define PICTURE_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Writes a 24-bit BMP with row 0 at the bottom. From 0 to `white`, values go from black through red and yellow.
static inline bool draw(const char *path, const double *values, uint32_t width, uint32_t height, double white) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    uint32_t padding = width % 4;
    const uint32_t header[13] = {54 + (3 * width + padding) * height, 0, 54, 40, width, height, 24 << 16 | 1};
    fputs("BM", file);
    for (int byte = 0; byte < 52; byte++) fputc((int)(header[byte / 4] >> byte % 4 * 8 & 255), file);
    for (long y = 0; y < height; y++) {
        for (long x = 0; x < width; x++)
            for (int colour = 2; colour >= 0; colour--)
                fputc((int)(255 * fmin(1, fmax(0, 3 * sqrt(values[y * width + x] / white) - colour))), file);
        fwrite("\0\0\0", 1, padding, file);
    }
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

#endif
