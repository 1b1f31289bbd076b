#include "targets/cpu/phase_report.h"

#include "targets/cpu/block_report.h"

// What has a value for each lane; a scalar for each vector costs next to nothing.
static void report_kept(struct place place, GPtrArray *values, unsigned width) {
    unsigned count = 0;
    uint64_t bytes = 0;
    each(struct kept *, kept, values) {
        uint64_t size = ir_alloca_bytes(kept->variable);
        if (!kept->common && size >= width && size > sizeof(uint64_t)) count++, bytes += size / width;
    }
    if (count)
        remark_at(place,
                  "on the CPU each thread keeps %u value%s (%" G_GUINT64_FORMAT " bytes) in memory across this barrier",
                  count, count == 1 ? "" : "s", bytes);
}

void report_phases(GPtrArray *starts, GHashTable *barriers, GHashTable *live, const Agreement *agreement,
                   unsigned width) {
    g_autoptr(GHashTable) reported = map_new();
    each(LLVMBasicBlockRef, start, starts) {
        struct place place = place_in_program(map_get(barriers, start));
        if (!is_first_at(reported, place, "barrier")) continue;
        if (!agreement->is_in_step && g_hash_table_size(reported) == 1)
            remark_at(place,
                      "on the CPU each warp keeps track of its own way from barrier to barrier, because a branch "
                      "around one may differ between threads");
        report_kept(place, map_get(live, start), width);
    }
}
