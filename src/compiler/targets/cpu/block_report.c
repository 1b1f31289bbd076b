#include "targets/cpu/block_report.h"

#include <llvm-c/DebugInfo.h>

#include "ir/source.h"

void report_block_shape(const struct kernel *kernel, struct form form) {
    unsigned row = known_extent(kernel, 0), threads = row * known_extent(kernel, 1) * known_extent(kernel, 2);
    if (!threads)
        remark_at(kernel->place,
                  "on the CPU the block's shape is not a constant, so tests of a thread's index stay in the code, and "
                  "a block that is not whole vectors of %u runs under a mask",
                  form.width);
    if (threads && !form.is_full)
        remark_at(kernel->place,
                  "on the CPU a block of %u threads is not whole vectors of %u, so all of it runs under a mask",
                  threads, form.width);
    if (threads && !form.is_flat && !form.group)
        remark_at(
            kernel->place,
            "on the CPU rows of %u threads do not line up with vectors, so accesses along them are not consecutive",
            row);
}

struct place place_in_program(LLVMMetadataRef location) {
    while (location && LLVMDILocationGetInlinedAt(location) && g_str_has_prefix(ir_function_at(location), "hd_impl_"))
        location = LLVMDILocationGetInlinedAt(location);
    return ir_place_of(location);
}

bool is_first_at(GHashTable *reported, struct place place, const char *topic) {
    if (!place.file) return false;
    g_autofree char *key = g_strdup_printf("%s:%u:%u:%s", place.file, place.line, place.column, topic);
    return set_add(reported, g_intern_string(key));
}
