#include "targets/cpu/plans.h"

#include <stddef.h>

#include "device/cpu/plan.h"
#include "ir/build.h"
#include "ir/cfg.h"
#include "kernel/primitives.h"
#include "targets/cpu/block_forms.h"
#include "targets/cpu/widen.h"

enum {
    NARROW_INSTRUCTIONS = 1000, // a thread this long has enough to overlap, and would only spill more
    FORMULA_INSTRUCTIONS = 300,
    MOST_CASES = 400, // with AVX2 and all passes, 250 calls took 0.2 s more than scalar code, and 750 took 1.3 s more
    SHUFFLED_WORDS = 4,
    COMMON_ROW = 16,  // the one row length below the width that gets code even if it is not a constant
    SHORTEST_ROW = 8, // a shorter one would leave lanes off in every register
};

bool has_many_cases(LLVMValueRef thread) {
    unsigned cases = 0;
    ir_foreach_block(block, thread) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (ir_is(terminator, LLVMSwitch)) cases = MAX(cases, LLVMGetNumSuccessors(terminator));
    }
    return cases > MOST_CASES;
}

// The extent of a loop of an hd_for; 0 if it is not known, or empty.
static int64_t known_loop_extent(const struct kernel *kernel, unsigned loop) {
    struct known lower = kernel->lower[loop], upper = kernel->upper[loop], step = kernel->step[loop];
    int64_t length = 0;
    if (!lower.is_known || !upper.is_known || !step.is_known || step.value <= 0 ||
        __builtin_sub_overflow(upper.value, lower.value, &length))
        return 0;
    return length > 0 ? (length - 1) / step.value + 1 : 0;
}

unsigned serial_loops(const struct kernel *kernel) {
    if (kernel->dimensions < 2 || kernel->order_matters) return 0;
    int64_t extent = known_loop_extent(kernel, kernel->dimensions - 1);
    return extent && extent < SHORTEST_ROW;
}

int64_t known_row_length(const struct kernel *kernel) {
    return kernel->dimensions ? known_loop_extent(kernel, kernel->dimensions - 1 - serial_loops(kernel)) : 0;
}

// At four registers a value, a 7-point stencil spilled in each row's tail, and Mandelbrot in its loop.
static bool computes_in_doubles(LLVMValueRef thread) {
    int lead = 0;
    ir_foreach_in_function(instruction, thread)
        lead += ir_has_kind(instruction, LLVMDoubleTypeKind) - ir_has_kind(instruction, LLVMFloatTypeKind);
    return lead > 0;
}

bool is_one_long_formula(const struct kernel *kernel, LLVMValueRef thread) {
    if (kernel->dimensions != 1 || ir_instruction_count(thread) > FORMULA_INSTRUCTIONS) return false;
    g_autoptr(Cfg) cfg = cfg_new(thread);
    if (!cfg->loops->len)
        ir_foreach_in_function(call, thread)
            if (is_vector_maths(call)) return true;
    return false;
}

bool has_steady_cost(LLVMValueRef thread) {
    ir_foreach_in_function(call, thread) {
        if (!ir_is(call, LLVMCall) || find_primitive(ir_callee_name(call)) || is_vector_maths(call)) continue;
        if (LLVMIsAMemIntrinsic(call) ? !ir_accessed_bytes(call) : !LLVMGetIntrinsicID(ir_callee(call))) return false;
    }
    g_autoptr(Cfg) cfg = cfg_new(thread);
    return !cfg->loops->len && cfg_is_reducible(cfg);
}

// Two registers of 32-bit values: enough to hide latency, and 64-bit values still leave registers over.
static unsigned strip_width(const struct kernel *kernel, LLVMValueRef thread, const struct isa *isa) {
    if (kernel->order_matters) return HD_FOLD_GROUP;
    // All of a huge kernel runs under a mask, which without masked loads puts a loop around each one.
    if (is_huge(thread) && !isa->least_masked_bytes) return 1;
    unsigned width =
        isa->vector_bytes / (ir_instruction_count(thread) > NARROW_INSTRUCTIONS || computes_in_doubles(thread) ? 4 : 2);
    if (isa->has_fma && is_one_long_formula(kernel, thread)) width *= 2;
    int64_t row = kernel->dimensions > 1 ? known_row_length(kernel) : 0;
    while (row && width > MAX(row, SHORTEST_ROW)) width /= 2;
    return width;
}

static struct form form_for_known_block(unsigned width, unsigned row, unsigned threads) {
    while (width / 2 >= threads) width /= 2;
    unsigned group = MIN(row & (0 - row), width);
    bool is_flat = row == threads;
    return (struct form){width, !is_flat && group >= MAX(width / MAX_GROUPS, MIN(width, 8)) ? group : 0,
                         threads % width == 0, is_flat, false};
}

static unsigned choose_block_forms(const struct kernel *kernel, LLVMValueRef thread, const struct isa *isa,
                                   unsigned warp_size, struct form forms[MAX_FORMS]) {
    // Unless lanes talk to each other, a vector need not be a warp.
    bool is_warp = function_calls_primitive_with(thread, PRIMITIVE_CROSSES_LANES), is_small = !is_huge(thread);
    unsigned width = is_warp ? warp_size : CPU_WARP_SIZE;
    unsigned row = known_extent(kernel, 0), rows = known_extent(kernel, 1) * known_extent(kernel, 2), count = 0;
    if (row && rows) {
        if (!is_warp && row * rows % HD_MAX_WARP_SIZE == 0) width = width_for_tiles(thread, isa);
        forms[0] = form_for_known_block(width, row, row * rows);
        return 1;
    }
    bool is_flat = rows == 1;
    if ((is_small || !is_flat) && width > 1) forms[count++] = (struct form){width, width, true, is_flat, false};
    if (is_small && !is_flat && width > COMMON_ROW)
        forms[count++] = (struct form){width, COMMON_ROW, true, false, false};
    forms[count++] = (struct form){width, 0, width == 1, is_flat, false};
    return count;
}

unsigned choose_forms(const struct kernel *kernel, LLVMValueRef thread, const struct isa *isa, unsigned warp_size,
                      struct form forms[MAX_FORMS]) {
    if (kernel->kind == HD_KERNEL_FOR) {
        forms[0] = (struct form){.width = strip_width(kernel, thread, isa), .is_full = !is_huge(thread)};
        return 1;
    }
    unsigned count = choose_block_forms(kernel, thread, isa, warp_size, forms);
    if (forms[0].width == 1 || is_huge(thread) || !wants_short_grid(thread)) return count;
    // A form that runs under a mask throughout has the least code.
    if (count == 1) forms[count++] = (struct form){forms[0].width, forms[0].group, false, forms[0].is_flat, false};
    for (unsigned k = 0; k + 1 < count; k++) forms[k].needs_short_grid = true;
    return count;
}

unsigned most_vectors(const struct kernel *kernel, struct form form) {
    if (kernel->kind == HD_KERNEL_FOR) return 0;
    unsigned threads = known_extent(kernel, 0) * known_extent(kernel, 1) * known_extent(kernel, 2);
    return (threads && threads < HD_MAX_BLOCK_THREADS ? threads - 1 : HD_MAX_BLOCK_THREADS - 1) / form.width + 1;
}

static unsigned word_bytes(const struct kernel *kernel) {
    unsigned bytes = kernel->result_alignment;
    bool is_short =
        kernel->reductions->len && !kernel->sized_at_launch && kernel->result_bytes <= SHUFFLED_WORDS * bytes;
    each(struct reduction *, reduction, kernel->reductions) is_short &= reduction->operation != OPERATION_USER;
    return is_short && (bytes == 4 || bytes == 8) && kernel->result_bytes % bytes == 0 ? bytes : 0;
}

LLVMValueRef build_plan(const struct kernel *kernel, LLVMModuleRef device, struct form form, unsigned warp_size,
                        LLVMValueRef vectors, LLVMValueRef combine_one) {
    LLVMValueRef words[IR_WORDS(struct cpu_plan)] = {0};
#define FIELD(name) IR_FIELD(words, struct cpu_plan, name)
    FIELD(thread) = kernel_part(kernel, device, PART_THREAD);
    FIELD(initialise) = kernel_part(kernel, device, PART_INITIALISE);
    FIELD(combine) = kernel_part(kernel, device, PART_COMBINE);
    FIELD(vectors) = vectors;
    FIELD(combine_one) = combine_one;
    FIELD(kind) = ir_i64(kernel->kind);
    FIELD(dimensions) = ir_i64(kernel->dimensions - serial_loops(kernel));
    FIELD(result_bytes) = ir_i64(kernel->sized_at_launch ? CPU_SIZED_AT_LAUNCH : (int64_t)kernel->result_bytes);
    FIELD(word_bytes) = ir_i64(word_bytes(kernel));
    FIELD(order_matters) = ir_i64(kernel->order_matters);
    FIELD(warp_size) = ir_i64(warp_size);
    FIELD(width) = ir_i64(form.width);
    FIELD(is_full) = ir_i64(form.is_full);
    FIELD(is_flat) = ir_i64(form.is_flat);
    FIELD(needs_short_grid) = ir_i64(form.needs_short_grid);
    FIELD(group) = ir_i64(form.group);
    unsigned inner = MAX(kernel->dimensions, 1) - 1 - serial_loops(kernel);
    FIELD(knows_lower) = ir_i64(kernel->lower[inner].is_known);
    FIELD(lower) = ir_i64(kernel->lower[inner].value);
    FIELD(step) = ir_i64(kernel->step[inner].is_known ? kernel->step[inner].value : 0);
    FIELD(extent) = ir_i64(known_row_length(kernel));
    if (serial_loops(kernel)) {
        FIELD(serial_lower) = ir_i64(kernel->lower[inner + 1].value);
        FIELD(serial_step) = ir_i64(kernel->step[inner + 1].value);
        FIELD(serial_extent) = ir_i64(known_loop_extent(kernel, inner + 1));
    }
    for (int axis = 0; axis < 3; axis++) (&FIELD(block))[axis] = ir_i64(known_extent(kernel, axis));
#undef FIELD
    return ir_record(device, "hd.plan", words, G_N_ELEMENTS(words));
}
