// hd_reduce_by_key. A thread adds up the runs that start in one word of marks, and what comes before the first is the
// word's lead. Then a thread takes 64 leads and adds each to its run, unless that started before them all: those make a
// lead of the next level. So the order depends only on the keys.
#include <heddle.h>

#include "marks.h"

// Of any type. A sum of two floats in double, rounded to float, is their sum as floats.
struct sum {
    uint64_t integer;
    double real, imaginary;
};

static const struct sum nothing = {0, -0.0, -0.0};

static inline struct sum load_sum(const void *p, long index, int type) {
    int bytes = part_bytes(type);
    if (type_class(type) == HD_IMPL_COMPLEX)
        return (struct sum){0, load_real(p, 2 * index, bytes), load_real(p, 2 * index + 1, bytes)};
    if (type_class(type) == HD_IMPL_REAL) return (struct sum){.real = load_real(p, index, bytes)};
    return (struct sum){.integer = load_integer(p, index, type)};
}

static inline void store_real(void *p, long index, int bytes, double value) {
    if (bytes == sizeof(float)) ((float *)p)[index] = (float)value;
    else ((double *)p)[index] = value;
}

static inline void store_sum(void *p, long index, int type, struct sum sum) {
    bool is_complex = type_class(type) == HD_IMPL_COMPLEX;
    if (!is_floating_type(type)) store_bits(p, index, type_bytes(type), sum.integer);
    else store_real(p, is_complex ? 2 * index : index, part_bytes(type), sum.real);
    if (is_complex) store_real(p, 2 * index + 1, part_bytes(type), sum.imaginary);
}

static inline struct sum add(struct sum a, struct sum b, int type) {
    if (!is_floating_type(type)) return (struct sum){.integer = a.integer + b.integer};
    struct sum sum = {0, a.real + b.real, a.imaginary + b.imaginary};
    return part_bytes(type) == sizeof(float) ? (struct sum){0, (float)sum.real, (float)sum.imaginary} : sum;
}

// A word's lead is replaced by that of each larger group that it starts.
static void add_up_runs(struct marks marks, void *sums, int type, const void *values, int value_type, void *leads) {
    long words = pieces_of(marks.n, WORD);
    hd_for(word, words) {
        uint64_t bits = marks.words[word];
        long length = marks.n - word * WORD < WORD ? marks.n - word * WORD : WORD, next = marks.offsets[word];
        long place = word;
        void *array = leads;
        struct sum sum = nothing;
        for (long k = 0; k <= length; k++, bits >>= 1) {
            if (k == length || bits & 1) {
                store_sum(array, place, type, sum);
                array = sums, place = next++, sum = nothing;
            }
            if (k < length) sum = add(sum, load_sum(values, word * WORD + k, value_type), type);
        }
    }
    for (long step = 1; step < words; step *= WORD)
        hd_for(first, 0, words, step * WORD) {
            for (long word = first + step; word < words && word < first + step * WORD; word += step) {
                bool is_lead = marks.offsets[word] == marks.offsets[first];
                void *array = is_lead ? leads : sums;
                long place = is_lead ? first : marks.offsets[word] - 1;
                store_sum(array, place, type, add(load_sum(array, place, type), load_sum(leads, word, type), type));
            }
        }
}

// Where output `k` is first written: in temporary memory if it overlaps an input.
static void *place_for(struct hd_impl_work *work, int k, long count) {
    size_t bytes = count * work->ranges[k].element_bytes;
    for (int input = 2; input < 4; input++)
        if (overlap(work->at[k], bytes, work->at[input], work->n * work->ranges[input].element_bytes))
            return hd_impl_temporary(work, bytes);
    return work->at[k];
}

long hd_impl_reduce_by_key(void *run_keys, void *run_sums, int sum_type, const void *keys, int key_type,
                           const void *values, int value_type, long n, const char *file, int line) {
    long count = 0;
    HD_IMPL_EACH_PIECE(work, "hd_reduce_by_key", file, line, n, HD_IMPL_ANSWERS | HD_IMPL_AT_ONCE,
                       {run_keys, type_bytes(key_type), HD_IMPL_APPENDS},
                       {run_sums, type_bytes(sum_type), HD_IMPL_APPENDS}, {keys, type_bytes(key_type), HD_IMPL_READS},
                       {values, type_bytes(value_type), HD_IMPL_READS}) {
        struct marks marks;
        if (!hd_impl_mark_runs(&work, &marks, work.at[2], key_type) || !marks.count) continue;
        if (marks.count > work.room) {
            work.appended = marks.count;
            continue;
        }
        void *outputs[] = {place_for(&work, 0, marks.count), place_for(&work, 1, marks.count)};
        void *leads = hd_impl_temporary(&work, pieces_of(n, WORD) * work.ranges[1].element_bytes);
        if (!leads) continue;
        gather(&work, marks, outputs[0], work.at[2], type_bytes(key_type));
        add_up_runs(marks, outputs[1], sum_type, work.at[3], value_type, leads);
        for (int k = 0; k < 2; k++)
            if (outputs[k] != work.at[k])
                hd_impl_memcpy(work.at[k], outputs[k], marks.count * work.ranges[k].element_bytes, file, line);
        count = work.appended = marks.count;
    }
    return count;
}
