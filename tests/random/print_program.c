// Prints the functions around the statements, and the results.
#include "model.h"
#include "print.h"
#include "table.h"

static const struct variable *variable_at(const struct function *function, unsigned slot) {
    return function->variables->pdata[slot];
}

static char *statements_of(const Printer *printer, const struct function *function, int depth) {
    Printer body = {g_string_new(""), printer->kernel, function, depth};
    print_statement(&body, function->body);
    return g_string_free(body.text, false);
}

static bool uses_structs(const char *text) { return strstr(text, "left") || strstr(text, "right"); }

static void print_struct_type(Printer *printer, const struct function *function, const char *text) {
    if (!uses_structs(text)) return;
    print(printer, "\n\nDEFINE_RECORD(%d", function->number);
    for (unsigned k = 0; k < FIELDS; k++)
        print(printer, ", %t", variable_at(function, function->first_field + k)->type);
    print(printer, ")");
}

// Declares only what the statements mention, which keeps a shrunk program short.
static void print_body(Printer *printer, const struct function *function, const char *text) {
    if (uses_structs(text)) print(printer, "\nstruct record%d left = {0}, right = {0};", function->number);
    if (strstr(text, "own["))
        print(printer,
              function->is_private_padded ? "\nstruct { i16 padding; %t value; } own[%d] = {0};"
                                          : "\n%t own[%d] = {0};",
              function->private_type, function->private_length);
    for (unsigned k = function->first_field + 2 * FIELDS; k < function->variables->len; k++) {
        const struct variable *variable = variable_at(function, k);
        if (strstr(text, variable->name)) print(printer, "\n%t %s = 0;", variable->type, variable->name);
    }
    print(printer, "%s%s", text, strstr(text, "goto finish") ? " finish:;" : "");
    printer->depth--;
    print(printer, "\n}");
}

static void print_helper(Printer *printer, const struct function *helper) {
    g_autofree char *text = statements_of(printer, helper, 1);
    print_struct_type(printer, helper, text);
    print(printer, "\n\nstatic %t helper%d(", helper->result, helper->number);
    for (unsigned k = 0; k < PARAMETERS; k++)
        print(printer, "%s%t %s", k ? ", " : "", variable_at(helper, k)->type, variable_at(helper, k)->name);
    if (helper->has_barriers) print(printer, ", %t *shared, i32 thread", printer->kernel->shared_type);
    print(printer, ") {");
    printer->depth++;
    print_body(printer, helper, text);
}

static const char *hiding(const struct axis *axis) { return axis->is_hidden ? " + zero" : ""; }

static void print_shared(Printer *printer, const struct kernel *kernel) {
    enum type type = kernel->shared_type;
    if (kernel->shared_form == SHARED_IN_KERNEL)
        print(printer, "\nhd_shared %t shared[%l];", type, block_threads(kernel));
    else if (kernel->shared_form == SHARED_BY_LAUNCH) print(printer, "\n%t *shared = hd_shared_memory();", type);
    else print(printer, "\n%t *shared = shared%d();", type, kernel->number);
    print(printer, "\nshared[thread] = thread;\nhd_barrier();");
}

static void print_launch(Printer *printer, const struct kernel *kernel, const char *text) {
    const struct axis *axes = kernel->axes;
    print(printer, "\nhd_launch(hd_dim(%l, %l), hd_dim(", axes[0].blocks, axes[1].blocks);
    for (int k = 0; k < kernel->dimensions; k++)
        print(printer, "%s%l%s", k ? ", " : "", axes[k].count, hiding(&axes[k]));
    if (kernel->shared_form != SHARED_BY_LAUNCH || !kernel->has_barriers) print(printer, ")) {");
    else print(printer, "), %l * sizeof(%t)) {", block_threads(kernel), kernel->shared_type);
    printer->depth++;
    enum type type = variable_at(kernel->function, INPUT_X)->type;
    print(printer, "\nhd_dim3 at = hd_thread_idx(), size = hd_block_dim(), place = hd_block_idx();");
    print(printer, "\n%t x = at.x, y = at.y, z = at.z, thread = %s;", type,
          kernel->counts_by_warps ? "hd_warp_idx() * hd_warp_size() + hd_lane()" : "(z * size.y + y) * size.x + x");
    print(printer, "\n%t block = place.y * %l + place.x;", type, axes[0].blocks);
    print(printer, "\ni64 id = block * %l + thread;", block_threads(kernel));
    if (mentions(kernel->function->body, VARIABLE, variable_at(kernel->function, INPUT_LANE)))
        print(printer, "\n%t lane = hd_lane();", type);
    if (mentions(kernel->function->body, VARIABLE, variable_at(kernel->function, INPUT_WARP)))
        print(printer, "\n%t warp = hd_warp_idx();", type);
    if (strstr(text, "global_x")) print(printer, "\n%t global_x = hd_global_idx().x;", type);
    if (strstr(text, "shared")) print_shared(printer, kernel);
}

static void print_for(Printer *printer, const struct kernel *kernel) {
    static const char *const indices[] = {"x", "y", "z"};
    for (int k = kernel->dimensions - 1; k >= 0; k--) {
        const struct axis *axis = &kernel->axes[k];
        int64_t upper = axis->lower + (axis->count - 1) * axis->step + 1 + axis->slack;
        print(printer, "\nhd_for(%s, %l%s, %l%s", indices[k], axis->lower, axis->lower ? hiding(axis) : "", upper,
              hiding(axis));
        print(printer, axis->step > 1 ? ", %l%s)" : ")", axis->step, hiding(axis));
    }
    print(printer, " {");
    printer->depth++;
    print(printer, "\ni64 id = 0");
    for (int k = kernel->dimensions; k < 3; k++) print(printer, ", %s = 0", indices[k]);
    print(printer, ";");
    for (int k = kernel->dimensions - 1; k >= 0; k--) {
        const struct axis *axis = &kernel->axes[k];
        print(printer, "\nid = id * %l + (%s - %l) / %l;", axis->count, indices[k], axis->lower, axis->step);
    }
}

static void print_kernel(Printer *printer, const struct kernel *kernel) {
    static const char *const reductions[] = {
        [ADD] = "+", [OR] = "|", [XOR] = "^", [MINIMUM] = "min", [MAXIMUM] = "max"};
    printer->kernel = kernel;
    g_autofree char *text = statements_of(printer, kernel->function, 2);
    for (unsigned k = 0; k < kernel->helpers->len; k++)
        if (contains(kernel->function->body, CALL)) print_helper(printer, kernel->helpers->pdata[k]);
    print_struct_type(printer, kernel->function, text);
    if (kernel->shared_form == SHARED_IN_FUNCTION && strstr(text, "shared"))
        print(printer, "\n\nDEFINE_SHARED(%d, %t, %l)", kernel->number, kernel->shared_type, block_threads(kernel));
    print(printer, "\n\nstatic void kernel%d(void) {", kernel->number);
    printer->depth++;
    for (int k = 0; k < OUTPUTS; k++) print(printer, "\n%t *output%d = outputs[%d];", kernel->output_types[k], k, k);
    print(printer, "\n%t total = %d;", kernel->total_type, FIRST_TOTAL);
    if (kernel->reduction != CONSTANT) print(printer, "\nhd_reduce(%s, total)", reductions[kernel->reduction]);
    if (kernel->is_launch) print_launch(printer, kernel, text);
    else print_for(printer, kernel);
    print_body(printer, kernel->function, text);
    print(printer, "\nshow_results(%d, total, sizeof *output0, sizeof *output1, sizeof *output2);", kernel->number);
    printer->depth--;
    print(printer, "\n}");
}

char *print_program(const struct program *program) {
    Printer printer = {.text = g_string_new("#include \"prelude.h\"")};
    g_autoptr(GString) calls = g_string_new("");
    for (unsigned k = 0; k < program->kernels->len; k++) {
        const struct kernel *kernel = program->kernels->pdata[k];
        if (kernel->is_dropped) continue;
        print_kernel(&printer, kernel);
        g_string_append_printf(calls, "    kernel%u();\n", kernel->number);
    }
    print(&printer, "\n\nint main(void) {\n    allocate();\n%s    release();\n}\n", calls->str);
    return g_string_free(printer.text, false);
}

static void expect_array(GString *text, const struct kernel *kernel, int array, const uint64_t *values, int64_t count) {
    int stride = array < OUTPUTS ? kernel->output_strides[array] : 1;
    enum type unsigned_type = array < OUTPUTS ? kernel->output_types[array] | 1 : U32;
    for (int64_t k = 0; k < count; k++) {
        int64_t id = stride > 0 ? k : count - 1 - k;
        for (int member = 0; member < (array < OUTPUTS ? written_members(kernel, (uint64_t)array) : 1); member++) {
            uint64_t bits = wrap(unsigned_type, values[id] * (uint64_t)(member + 1));
            if (bits) g_string_append_printf(text, ELEMENT_FORMAT, kernel->number, array, id * stride + member, bits);
        }
    }
}

char *expected_output(struct program *program, unsigned warp_size) {
    GString *text = g_string_new("");
    for (unsigned k = 0; k < program->kernels->len; k++) {
        const struct kernel *kernel = program->kernels->pdata[k];
        if (kernel->is_dropped) continue;
        g_assert(kernel_threads(kernel) * 3 <= OUTPUT_REACH);
        struct results results = run_model(program, kernel, warp_size);
        for (int array = 0; array < OUTPUTS; array++)
            expect_array(text, kernel, array, results.outputs[array], kernel_threads(kernel));
        expect_array(text, kernel, OUTPUTS, results.counters, COUNTERS);
        g_string_append_printf(text, TOTAL_FORMAT, kernel->number, results.total);
    }
    return g_string_free(text, false);
}
