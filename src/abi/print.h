// The records that printf leaves in a log, and how both ends read a format. Part of the layout that descriptor.h
// versions.
//
// A record is an hd_print_record, then the format, then the text of each %s whose pointer is not null, cut to its
// precision. Each of those ends in a NUL, and the whole is padded to 8 bytes. A log starts as zeros, and has one word
// beyond its capacity.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Stands for `bytes` where the first record that did not fit would have been.
#define HD_PRINT_OVERFLOW UINT64_MAX

struct hd_print_record {
    uint64_t bytes; // written last, so a record that has it is whole
    uint64_t count;
    uint64_t values[]; // the arguments, each widened to 64 bits; a double by its bits
};

// A width or a precision.
struct hd_print_amount {
    int64_t number;    // -1 if there is none
    uint64_t argument; // for `*`, which one gives it, from 1; else 0
};

struct hd_conversion {
    const char *flags, *flags_end, *length, *letter, *end; // parts of the format; *letter is NUL if that ends too soon
    struct hd_print_amount width, precision;
    uint64_t argument; // from 1; 0 for %%
};

static inline bool hd_print_is_digit(char c) { return c >= '0' && c <= '9'; }

static inline bool hd_print_is_flag(char c) {
    return c == '-' || c == '+' || c == ' ' || c == '#' || c == '0' || c == '\'';
}

static inline bool hd_print_is_length(char c) {
    return c == 'h' || c == 'l' || c == 'L' || c == 'q' || c == 'j' || c == 'z' || c == 't';
}

// Stops growing once it is too large for an int.
static inline int64_t hd_print_number(const char **at) {
    int64_t number = 0;
    for (; hd_print_is_digit(**at); ++*at)
        if (number <= INT32_MAX) number = number * 10 + (**at - '0');
    return number;
}

// Reads the N of "N$", or gives 0.
static inline uint64_t hd_print_position(const char **at) {
    const char *end = *at;
    int64_t number = hd_print_number(&end);
    if (!number || *end != '$') return 0;
    *at = end + 1;
    return (uint64_t)number;
}

static inline struct hd_print_amount hd_print_read_amount(const char **at, uint64_t *taken) {
    if (**at != '*') return (struct hd_print_amount){hd_print_is_digit(**at) ? hd_print_number(at) : -1, 0};
    ++*at;
    uint64_t position = hd_print_position(at);
    return (struct hd_print_amount){-1, position ? position : ++*taken};
}

// Reads the conversion whose % is at `at`. `taken` counts the arguments that were used without a position.
static inline struct hd_conversion hd_read_conversion(const char *at, uint64_t *taken) {
    struct hd_conversion conversion;
    at++;
    conversion.argument = hd_print_position(&at);
    for (conversion.flags = at; hd_print_is_flag(*at);) at++;
    conversion.flags_end = at;
    conversion.width = hd_print_read_amount(&at, taken);
    conversion.precision = (struct hd_print_amount){-1, 0};
    if (*at == '.') {
        at++;
        conversion.precision = hd_print_read_amount(&at, taken);
        if (conversion.precision.number < 0) conversion.precision.number = 0;
    }
    for (conversion.length = at; hd_print_is_length(*at);) at++;
    conversion.letter = at;
    conversion.end = *at ? at + 1 : at;
    if (*at == '%') conversion.argument = 0;
    else if (!conversion.argument) conversion.argument = ++*taken;
    return conversion;
}

static inline bool hd_print_is_integer(char letter) {
    return letter == 'd' || letter == 'i' || letter == 'u' || letter == 'o' || (letter | ' ') == 'x' ||
           (letter | ' ') == 'b';
}

static inline bool hd_print_is_floating(char letter) {
    return (letter | ' ') == 'a' || ((letter | ' ') >= 'e' && (letter | ' ') <= 'g');
}

// Whether a kernel may use it. %n, wide strings and long double are left out.
static inline bool hd_print_is_known(const struct hd_conversion *conversion) {
    char letter = *conversion->letter, length = *conversion->length;
    int64_t letters = conversion->letter - conversion->length;
    if (hd_print_is_integer(letter))
        return letters < 2 || (letters == 2 && conversion->length[1] == length && (length == 'h' || length == 'l'));
    if (hd_print_is_floating(letter) || letter == 'c') return !letters || (letters == 1 && length == 'l');
    return !letters && (letter == 's' || letter == 'p' || letter == '%');
}

static inline bool hd_print_has_arguments(const struct hd_conversion *conversion, uint64_t count) {
    return conversion->argument <= count && conversion->width.argument <= count &&
           conversion->precision.argument <= count;
}

static inline int64_t hd_print_amount_of(struct hd_print_amount amount, const uint64_t *values) {
    return amount.argument ? (int32_t)values[amount.argument - 1] : amount.number;
}

// Whether the record holds a text for it. It is known, and its arguments exist.
static inline bool hd_print_has_text(const struct hd_conversion *conversion, const uint64_t *values) {
    return *conversion->letter == 's' && values[conversion->argument - 1];
}
