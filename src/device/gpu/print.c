// printf on a GPU: copies its arguments, and the strings that they point at, to a record that the host formats.
#include <stddef.h>

#include "abi/gpu.h"
#include "abi/print.h"
#include "device/common/double_bits.h"

// The log lies across the bus, so bytes go there a word at a time. With a `room` of 0 they are only counted.
struct writer {
    uint64_t *words;
    uint64_t room, bytes, pending;
};

static void put_byte(struct writer *writer, unsigned char byte) {
    writer->pending |= (uint64_t)byte << (writer->bytes % 8 * 8);
    if (++writer->bytes % 8) return;
    if (writer->bytes <= writer->room) writer->words[writer->bytes / 8 - 1] = writer->pending;
    writer->pending = 0;
}

// A negative `limit` is none.
static void put_text(struct writer *writer, const char *text, int64_t limit) {
    for (int64_t k = 0; k != limit && text[k]; k++) put_byte(writer, (unsigned char)text[k]);
    put_byte(writer, 0);
}

// Stops where the host will refuse the format, so as not to follow what may be no pointer.
static void put_texts(struct writer *writer, const char *format, const uint64_t *values, unsigned count) {
    put_text(writer, format, -1);
    uint64_t taken = 0;
    while (*format) {
        if (*format != '%') {
            format++;
            continue;
        }
        struct hd_conversion conversion = hd_read_conversion(format, &taken);
        if (!hd_print_has_arguments(&conversion, count) || !hd_print_is_known(&conversion)) break;
        if (hd_print_has_text(&conversion, values))
            put_text(writer, (const char *)values[conversion.argument - 1],
                     hd_print_amount_of(conversion.precision, values));
        format = conversion.end;
    }
    while (writer->bytes % 8) put_byte(writer, 0);
}

uint64_t hd_gpu_printed_float(float value) { return double_bits_of_float(value); }

__attribute__((noinline)) void hd_gpu_print(struct hd_gpu_log *log, const char *format, const uint64_t *values,
                                            unsigned count) {
    struct writer measure = {NULL, 0, 0, 0};
    put_texts(&measure, format, values, count);
    uint64_t bytes = sizeof(struct hd_print_record) + count * sizeof *values + measure.bytes;
    uint64_t start = __atomic_fetch_add(log->used, bytes, __ATOMIC_RELAXED);
    if (start > log->capacity) return;

    struct hd_print_record *record = (struct hd_print_record *)(log->records + start);
    if (bytes <= log->capacity - start) {
        record->count = count;
        for (unsigned k = 0; k < count; k++) record->values[k] = values[k];
        put_texts(&(struct writer){record->values + count, measure.bytes, 0, 0}, format, values, count);
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    } else bytes = HD_PRINT_OVERFLOW;
    *(volatile uint64_t *)&record->bytes = bytes;
}
