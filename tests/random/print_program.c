// Prints the functions around the statements, and the checks.
#include "model.h"
#include "print.h"

static const struct variable *variable_at(const struct function *function, unsigned slot) {
    return function->variables->pdata[slot];
}

// Declares only what the statements mention, which keeps a shrunk program short.
static void print_body(Printer *printer, const struct function *function) {
    Printer body = {g_string_new(""), printer->kernel, function, printer->depth};
    print_statement(&body, function->body);
    g_autofree char *text = g_string_free(body.text, false);
    if (strstr(text, "left") || strstr(text, "right")) {
        print(printer, "\nstruct {");
        for (unsigned k = 0; k < FIELDS; k++) {
            const struct variable *field = variable_at(function, function->first_field + k);
            print(printer, " %t %s;", field->type, strchr(field->name, '.') + 1);
        }
        print(printer, " } left = {0}, right = {0};");
    }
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
    print(printer, "\n\nstatic %t helper%d(", helper->result, helper->number);
    for (unsigned k = 0; k < PARAMETERS; k++)
        print(printer, "%s%t %s", k ? ", " : "", variable_at(helper, k)->type, variable_at(helper, k)->name);
    print(printer, ") {");
    printer->depth++;
    print_body(printer, helper);
}

static const char *hiding(const struct axis *axis) { return axis->is_hidden ? " + zero" : ""; }

static void print_launch(Printer *printer, const struct kernel *kernel) {
    const struct axis *axes = kernel->axes;
    print(printer, "\nhd_launch(hd_dim(%l, %l), hd_dim(", axes[0].blocks, axes[1].blocks);
    for (int k = 0; k < kernel->dimensions; k++)
        print(printer, "%s%l%s", k ? ", " : "", axes[k].count, hiding(&axes[k]));
    print(printer, ")) {");
    printer->depth++;
    enum type type = variable_at(kernel->function, INPUT_X)->type;
    print(printer, "\n%t x = hd_thread_idx().x, y = hd_thread_idx().y, z = hd_thread_idx().z;", type);
    print(printer, "\n%t lane = hd_lane(), warp = hd_warp_idx(), global_x = hd_global_idx().x;", type);
    print(printer, "\n%t thread = (z * hd_block_dim().y + y) * hd_block_dim().x + x;", type);
    print(printer, "\n%t block = hd_block_idx().y * hd_grid_dim().x + hd_block_idx().x;", type);
    print(printer, "\ni64 id = block * %l + thread;", block_threads(kernel));
    if (contains(kernel->function->body, READ_SHARED) || contains(kernel->function->body, WRITE_SHARED))
        print(printer, "\nhd_shared %t shared[%l];\nshared[thread] = thread;\nhd_barrier();", kernel->shared_type,
              block_threads(kernel));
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

static void print_check(Printer *printer, const char *name, enum type type, int64_t count, int stride,
                        const uint64_t *expected) {
    print(printer, "\ncheck(\"kernel%d %s\", %s, sizeof(%t), %l, %d, (const %t[]){", printer->kernel->number, name,
          name, type, count, stride, type);
    for (int64_t k = 0; k < count; k++) print(printer, "%l,", wrap(type, expected[k]));
    print(printer, "});");
}

static void print_kernel(Printer *printer, struct program *program, const struct kernel *kernel) {
    static const char *const outputs[OUTPUTS] = {"output0", "output1", "output2"};
    static const char *const reductions[] = {
        [ADD] = "+", [OR] = "|", [XOR] = "^", [MINIMUM] = "min", [MAXIMUM] = "max"};
    struct results results = run_model(program, kernel);
    int64_t threads = kernel_threads(kernel);
    printer->kernel = kernel;
    for (unsigned k = 0; k < kernel->helpers->len; k++)
        if (contains(kernel->function->body, CALL)) print_helper(printer, kernel->helpers->pdata[k]);
    print(printer, "\n\nstatic void kernel%d(void) {", kernel->number);
    printer->depth++;
    for (int k = 0; k < OUTPUTS; k++)
        print(printer, "\n%t *%s = new_array(OUTPUT_REACH(%l), sizeof *%s);", kernel->output_types[k], outputs[k],
              threads, outputs[k]);
    print(printer, "\nu32 *counters = new_array(OUTPUT_REACH(%d), sizeof *counters);", COUNTERS);
    print(printer, "\n%t total = %d, *reduced = new_array(OUTPUT_REACH(1), sizeof total);", kernel->total_type,
          FIRST_TOTAL);
    if (kernel->reduction != CONSTANT) print(printer, "\nhd_reduce(%s, total)", reductions[kernel->reduction]);
    if (kernel->is_launch) print_launch(printer, kernel);
    else print_for(printer, kernel);
    print_body(printer, kernel->function);
    print(printer, "\nhd_wait();\n*reduced = total;");
    for (int k = 0; k < OUTPUTS; k++)
        print_check(printer, outputs[k], kernel->output_types[k], threads, kernel->output_strides[k],
                    results.outputs[k]);
    print_check(printer, "counters", U32, COUNTERS, 1, results.counters);
    print_check(printer, "reduced", kernel->total_type, 1, 1, &results.total);
    printer->depth--;
    print(printer, "\n}");
}

char *print_program(struct program *program) {
    Printer printer = {.text = g_string_new("#include \"prelude.h\"")};
    g_autoptr(GString) calls = g_string_new("");
    for (unsigned k = 0; k < program->kernels->len; k++) {
        const struct kernel *kernel = program->kernels->pdata[k];
        if (kernel->is_dropped) continue;
        print_kernel(&printer, program, kernel);
        g_string_append_printf(calls, "    kernel%u();\n", kernel->number);
    }
    print(&printer, "\n\nint main(void) {\n    fill_tables();\n%s    return failures != 0;\n}\n", calls->str);
    return g_string_free(printer.text, false);
}
