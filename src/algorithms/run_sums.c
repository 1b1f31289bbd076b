// hd_reduce_by_key.
typedef float part;
#include "run_sums.h"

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
        bool has_doubles = is_floating_type(sum_type) && part_bytes(sum_type) == sizeof(double);
        (has_doubles ? hd_impl_add_up_runs_of_doubles : add_up_runs)(marks, outputs[1], sum_type, work.at[3],
                                                                     value_type, leads);
        for (int k = 0; k < 2; k++)
            if (outputs[k] != work.at[k])
                hd_impl_memcpy(work.at[k], outputs[k], marks.count * work.ranges[k].element_bytes, file, line);
        count = work.appended = marks.count;
    }
    return count;
}
