// <string.h>, and the integer functions.
#include <stddef.h>
#include <stdint.h>

void *memcpy(void *to, const void *from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
void *memmove(void *to, const void *from, size_t bytes) { return __builtin_memmove(to, from, bytes); }
void *memset(void *to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }

int memcmp(const void *left, const void *right, size_t bytes) {
    const unsigned char *a = left, *b = right;
    for (size_t k = 0; k < bytes; k++)
        if (a[k] != b[k]) return a[k] - b[k];
    return 0;
}

int strcmp(const char *left, const char *right) {
    const unsigned char *a = (const void *)left, *b = (const void *)right;
    while (*a && *a == *b) a++, b++;
    return *a - *b;
}

size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}

// LLVM makes calls of these two out of memcmp and out of loops.
int bcmp(const void *left, const void *right, size_t bytes) { return memcmp(left, right, bytes); }

size_t wcslen(const wchar_t *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}

int abs(int x) { return __builtin_abs(x); }
long labs(long x) { return __builtin_labs(x); }
long long llabs(long long x) { return __builtin_llabs(x); }
intmax_t imaxabs(intmax_t x) { return __builtin_labs(x); }
int ffs(int x) { return __builtin_ffs(x); }
int ffsl(long x) { return __builtin_ffsl(x); }
int ffsll(long long x) { return __builtin_ffsll(x); }
