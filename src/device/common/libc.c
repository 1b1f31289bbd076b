// Functions that the host's C library headers call, written in terms of those that every target has.
#include <stddef.h>

// With _FORTIFY_SOURCE.
void *__memcpy_chk(void *to, const void *from, size_t bytes, size_t room) { return __builtin_memcpy(to, from, bytes); }
void *__memmove_chk(void *to, const void *from, size_t bytes, size_t room) {
    return __builtin_memmove(to, from, bytes);
}
void *__memset_chk(void *to, int byte, size_t bytes, size_t room) { return __builtin_memset(to, byte, bytes); }

void sincos(double x, double *sine, double *cosine) { *sine = __builtin_sin(x), *cosine = __builtin_cos(x); }
void sincosf(float x, float *sine, float *cosine) { *sine = __builtin_sinf(x), *cosine = __builtin_cosf(x); }
