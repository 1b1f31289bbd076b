// Both ends of a GPU's printf, on the host: seeded random formats print as the C library's do, and wrong ones are
// refused.
#include <stdlib.h>

#include "abi/gpu.h"
#include "check.h"
#include "runtime/backends/gpu/format.h"

void hd_gpu_print(struct hd_gpu_log *log, const char *format, const uint64_t *values, unsigned count);

enum { CAPACITY = 1024 };

static uint64_t words[CAPACITY / 8 + 1], used;
static struct hd_gpu_log gpu_log = {&used, CAPACITY, (char *)words};
static struct hd_print_record *const record = (struct hd_print_record *)words;
static struct problem refusal;
static char printed[1024];

bool fail(struct problem *problem, hd_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->message, sizeof problem->message, format, arguments);
    va_end(arguments);
    problem->status = status;
    return false;
}

static bool format_record(void) {
    memset(printed, 0, sizeof printed);
    FILE *output = fmemopen(printed, sizeof printed, "w");
    bool is_printed = print_record(output, record, &refusal);
    fclose(output);
    return is_printed;
}

static bool print(const char *format, unsigned count, const uint64_t *values) {
    used = 0;
    hd_gpu_print(&gpu_log, format, values, count);
    return format_record();
}

#define PICK(...) ((const char *[]){__VA_ARGS__}[lrand48() % LENGTH(((const char *[]){__VA_ARGS__}))])

// The reference has its numbers written out: with positions, glibc 2.36 pads "%0*e" with zeros on the right.
static void try_conversion(void) {
    const char *letter = PICK("d", "i", "u", "o", "x", "X", "f", "F", "e", "E", "g", "G", "a", "A", "c", "s", "p");
    bool is_integer = strchr("diuoxX", *letter), is_floating = strchr("fFeEgGaA", *letter);
    const char *length = is_integer ? PICK("", "h", "hh", "l", "ll", "z", "t", "j") : is_floating ? PICK("", "l") : "";
    int width = (int)(lrand48() % 20 + 1) * (lrand48() % 2 ? 1 : -1), precision = (int)(lrand48() % 21) - 5;
    char flags[8], width_text[16] = "", precision_text[16] = "", format[100], plain[100], expected[sizeof printed] = "";
    const char *width_part = PICK("", "7", "31", "*1$"), *precision_part = PICK("", ".", ".0", ".3", ".12", ".*2$");
    snprintf(flags, sizeof flags, "%s%s", PICK("", "-", "+", " ", "#", "0"), PICK("", "0", "-", "++##"));
    snprintf(format, sizeof format, "%%%%<%%3$%s%s%s%s%s>", flags, width_part, precision_part, length, letter);
    snprintf(width_text, sizeof width_text, "%d", width);
    if (precision >= 0) snprintf(precision_text, sizeof precision_text, ".%d", precision);
    snprintf(plain, sizeof plain, "%%%%<%%%s%s%s%s%s>", flags, strchr(width_part, '*') ? width_text : width_part,
             strchr(precision_part, '*') ? precision_text : precision_part, length, letter);
    uint64_t value = (uint64_t)mrand48() << 32 >> lrand48() % 64 ^ (uint64_t)-(lrand48() % 2);
    double number = (drand48() - 0.5) * (double)(1L << lrand48() % 40);
    if (is_floating) memcpy(&value, &number, sizeof value);
    if (*letter == 's') value = (uintptr_t)PICK("", "short", "100% of a rather longer text");

    if (is_floating) snprintf(expected, sizeof expected, plain, number);
    else snprintf(expected, sizeof expected, plain, value);
    check_context("%s with %d, %d and %#lx", format, width, precision, value);
    CHECK(print(format, 3, (uint64_t[]){(uint32_t)width, (uint64_t)precision, value}));
    CHECK_SAME(printed, expected, sizeof printed);
}

static void strings_are_read_no_further_than_needed(void) {
    const char unended[3] = {'a', 'b', 'c'};
    CHECK(print("%.3s %-*.*s|%s %.2s|", 6, (uint64_t[]){(uintptr_t)unended, 4, 2, (uintptr_t)unended, 0, 0}));
    CHECK_CONTAINS(printed, "abc ab  |(null) |");
}

static void wrong_formats_are_refused(void) {
    static const char *const cases[][2] = {
        {"a%n", "%n cannot"},    {"%ls", "%ls cannot"},        {"%Lf", "%Lf cannot"},
        {"%m %s", "%m cannot"},  {"%hhhd", "%hhhd cannot"},    {"%d %s", "%s has no argument"},
        {"%*d", "no argument"},  {"%9$s", "no argument"},      {"%.*7$s", "no argument"},
        {"50%", "not finished"}, {"%99999999999d", "too wide"}};
    for (long k = 0; k < LENGTH(cases); k++) {
        check_context("%s", cases[k][0]);
        CHECK(!print(cases[k][0], 1, (uint64_t[]){1}) && !*printed);
        CHECK_CONTAINS(refusal.message, cases[k][1]);
    }
}

static void damaged_records_are_refused(void) {
    CHECK(print("%s", 1, (uint64_t[]){(uintptr_t)"a text"}));
    record->count = UINT64_MAX / 4;
    CHECK(!format_record());
    record->count = 1;
    record->bytes -= 8;
    CHECK(!format_record());
}

static void the_first_record_that_does_not_fit_says_so(void) {
    for (unsigned count = 0; count < 12; count++) {
        memset(words, 0, sizeof words);
        used = 0;
        for (int k = 0; k < 100; k++) hd_gpu_print(&gpu_log, "1234567", (uint64_t[12]){0}, count);
        uint64_t whole_records = CAPACITY / record->bytes;
        CHECK_EQUAL(words[(whole_records - 1) * record->bytes / 8], record->bytes);
        CHECK_EQUAL(words[whole_records * record->bytes / 8], HD_PRINT_OVERFLOW);
    }
}

int main(void) {
    srand48(1);
    for (int round = 0; round < 5000; round++) try_conversion();
    strings_are_read_no_further_than_needed();
    wrong_formats_are_refused();
    damaged_records_are_refused();
    the_first_record_that_does_not_fit_says_so();
    return verdict();
}
