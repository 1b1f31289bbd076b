// The kernels of hd_reduce_by_key, for integers and for real or complex numbers whose parts are of the includer's type
// `part`. Doubles have their own, since a device may lack them.
//
// A thread adds up the runs that start in one word of marks, and what comes before the first is the word's lead. Then a
// thread takes 64 leads and adds each to its run, unless that started before them all: those make a lead of the next
// level. So the order depends only on the keys.
#include <heddle.h>

#include "marks.h"

HIDDEN void hd_impl_add_up_runs_of_doubles(struct marks marks, void *sums, int type, const void *values, int value_type,
                                           void *leads);

struct sum {
    uint64_t integer;
    part real, imaginary;
};

static const struct sum nothing = {0, -0.0f, -0.0f};

static inline struct sum load_sum(const void *p, long index, int type) {
    const part *parts = p;
    if (type_class(type) == HD_IMPL_COMPLEX) return (struct sum){0, parts[2 * index], parts[2 * index + 1]};
    if (type_class(type) == HD_IMPL_REAL) return (struct sum){.real = parts[index]};
    return (struct sum){.integer = load_integer(p, index, type)};
}

static inline void store_sum(void *p, long index, int type, struct sum sum) {
    part *parts = p;
    if (type_class(type) == HD_IMPL_COMPLEX) parts[2 * index] = sum.real, parts[2 * index + 1] = sum.imaginary;
    else if (type_class(type) == HD_IMPL_REAL) parts[index] = sum.real;
    else store_bits(p, index, type_bytes(type), sum.integer);
}

static inline struct sum add(struct sum a, struct sum b) {
    return (struct sum){a.integer + b.integer, a.real + b.real, a.imaginary + b.imaginary};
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
            if (k < length) sum = add(sum, load_sum(values, word * WORD + k, value_type));
        }
    }
    for (long step = 1; step < words; step *= WORD)
        hd_for(first, 0, words, step * WORD) {
            for (long word = first + step; word < words && word < first + step * WORD; word += step) {
                bool is_lead = marks.offsets[word] == marks.offsets[first];
                void *array = is_lead ? leads : sums;
                long place = is_lead ? first : marks.offsets[word] - 1;
                store_sum(array, place, type, add(load_sum(array, place, type), load_sum(leads, word, type)));
            }
        }
}
