// hd_fill, hd_iota and hd_reverse.
#include <heddle.h>
#include <math.h>
#include <string.h>

#include "elements.h"

// The widest word, up to 8 bytes, that the elements are whole and aligned numbers of.
static int word_bytes(const void *p, size_t bytes) { return 1 << __builtin_ctzl((uintptr_t)p | bytes | 8); }

// For an element of one or two words.
static void fill_words(void *p, long n, size_t bytes, const void *value) {
    int word = word_bytes(p, bytes);
    uint64_t even = 0, odd = 0;
    memcpy(&even, value, (size_t)word);
    memcpy(&odd, (const char *)value + bytes - word, (size_t)word);
    hd_for(i, n * (long)bytes / word) store_bits(p, i, word, i % 2 ? odd : even);
}

static void fill_by_doubling(char *p, size_t total, size_t bytes, const void *value, const char *file, int line) {
    hd_impl_memcpy(p, value, bytes, file, line);
    for (size_t done = bytes; done < total; done *= 2)
        hd_impl_memcpy(p + done, p, done < total - done ? done : total - done, file, line);
}

void hd_impl_fill(const char *name, void *p, long n, size_t bytes, const void *value, const char *file, int line) {
    if (!bytes) return;
    bool is_one_byte = memcmp(value, (const char *)value + 1, bytes - 1) == 0;
    HD_IMPL_EACH_PIECE(work, name, file, line, n, HD_IMPL_QUEUES, {p, bytes, HD_IMPL_WRITES}) {
        if (is_one_byte) hd_impl_memset(p, *(const unsigned char *)value, (size_t)n * bytes, file, line);
        else if (bytes <= 2 * (size_t)word_bytes(p, bytes)) fill_words(p, n, bytes, value);
        else fill_by_doubling(p, (size_t)n * bytes, bytes, value, file, line);
    }
}

// If so, each sum in double is that of integers. A device without doubles can then do the work.
static bool sums_are_whole(double first, long n) {
    return fabs(first) + (double)n < 0x1p53 && first == (double)(int64_t)first;
}

void hd_impl_iota(void *p, long n, int type, uint64_t integer, double real, const char *file, int line) {
    int bytes = type_bytes(type);
    bool is_whole_float = type == HD_IMPL_TYPE(0.0f) && sums_are_whole(real, n);
    if (is_whole_float) integer = (uint64_t)(int64_t)real;
    HD_IMPL_EACH_PIECE(work, "hd_iota", file, line, n, HD_IMPL_QUEUES, {p, bytes, HD_IMPL_WRITES}) {
        if (is_whole_float || !is_floating_type(type))
            hd_for(i, n) {
                if (is_whole_float) ((float *)p)[i] = (float)((int64_t)integer + i);
                else store_bits(p, i, bytes, integer + (uint64_t)i);
            }
        else
            hd_for(i, n) {
                if (bytes == sizeof(float)) ((float *)p)[i] = (float)(real + (double)i);
                else ((double *)p)[i] = real + (double)i;
            }
    }
}

#define SWAP(T, p, i, j)                                                                                               \
    do {                                                                                                               \
        T low = ((T *)(p))[i], high = ((T *)(p))[j];                                                                   \
        ((T *)(p))[i] = high;                                                                                          \
        ((T *)(p))[j] = low;                                                                                           \
    } while (0)

static void swap_words(void *p, long i, long j, int bytes) {
    if (bytes == 4) SWAP(uint32_t, p, i, j);
    else if (bytes == 8) SWAP(uint64_t, p, i, j);
    else if (bytes == 2) SWAP(uint16_t, p, i, j);
    else SWAP(uint8_t, p, i, j);
}

void hd_impl_reverse(void *p, long n, size_t bytes, const char *file, int line) {
    int word = word_bytes(p, bytes);
    long words = (long)bytes / word;
    HD_IMPL_EACH_PIECE(work, "hd_reverse", file, line, n, HD_IMPL_QUEUES, {p, bytes, HD_IMPL_UPDATES}) {
        if (words == 1)
            hd_for(i, n / 2) swap_words(p, i, n - 1 - i, word);
        else
            hd_for(i, n / 2 * words) swap_words(p, i, i + (n - 1 - 2 * (i / words)) * words, word);
    }
}
