#include "trial.h"

#include <glib/gstdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "print.h"

// Far above what any program needs, so that an endless loop or a deadlock ends as a failure.
enum { BUILD_PROCESSOR_SECONDS = 300, RUN_PROCESSOR_SECONDS = 60, ELAPSED_PER_PROCESSOR_SECOND = 15 };

struct run {
    const char *device;
    unsigned warp_size;
    char setting[40];
};

static void limit_time(void *limit) {
    unsigned seconds = GPOINTER_TO_UINT(limit);
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    alarm(seconds * ELAPSED_PER_PROCESSOR_SECOND);
}

static char *first_difference(const char *actual, const char *expected) {
    size_t line = 0;
    for (size_t k = 0; actual[k] == expected[k]; k++) {
        if (!actual[k]) return NULL;
        if (actual[k] == '\n') line = k + 1;
    }
    return g_strdup_printf("it printed \"%.*s\" in place of \"%.*s\"", (int)strcspn(actual + line, "\n"), actual + line,
                           (int)strcspn(expected + line, "\n"), expected + line);
}

static size_t length_of_line(const char *line) {
    size_t length = strcspn(line, "\n");
    return length + (line[length] == '\n');
}

// Leaves out the lines of each kernel of which `output` says that the device refused it.
static char *without_refused(const char *text, const char *output) {
    GString *rest = g_string_new("");
    bool is_refused = false;
    for (const char *line = text, *last = NULL; *line; last = line, line += length_of_line(line)) {
        size_t name = strcspn(line, " ");
        if (!last || strncmp(line, last, name + 1) != 0) {
            g_autofree char *refusal = g_strdup_printf("%.*s is refused\n", (int)name, line);
            is_refused = strstr(output, refusal);
        }
        if (!is_refused) g_string_append_len(rest, line, (gssize)length_of_line(line));
    }
    return g_string_free(rest, false);
}

// A warning counts as a failure.
static char *execute(char **command, unsigned seconds, const char *expected) {
    g_autofree char *output = NULL, *errors = NULL;
    g_autoptr(GError) error = NULL;
    int status;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, limit_time, GUINT_TO_POINTER(seconds), &output, &errors,
                      &status, &error))
        return g_strdup(error->message);
    if (status || *errors) return g_strdup_printf("wait status %#x\n%.1500s", (unsigned)status, errors);
    if (!strstr(output, " is refused\n")) return first_difference(output, expected);
    g_autofree char *done = without_refused(output, output), *due = without_refused(expected, output);
    return *done ? first_difference(done, due) : g_strdup("every kernel was refused");
}

static bool has_avx512(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx512vl");
#else
    return false;
#endif
}

// Intel's runtime has no sub-groups of 2.
static bool gives_warp_size(const char *device, unsigned size) {
    if (g_str_equal(device, "opencl")) return size != 2 && size != 64;
    return size == 32 || !g_str_equal(device, "cuda");
}

// Those of `devices` that can run the program.
static char *devices_for(const char *devices, const struct program *program) {
    g_auto(GStrv) names = g_strsplit(devices, ",", -1);
    GString *able = g_string_new("");
    for (char **name = names; *name; name++)
        if (gives_warp_size(*name, program->warp_size))
            g_string_append_printf(able, "%s%s", able->len ? "," : "", *name);
    return g_string_free(able, false);
}

G_GNUC_PRINTF(4, 5) static void add_run(GArray *runs, const char *device, unsigned warp_size, const char *format, ...) {
    struct run run = {.device = device, .warp_size = warp_size};
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(run.setting, sizeof run.setting, format, arguments);
    va_end(arguments);
    g_array_append_val(runs, run);
}

// Only then is the baseline copy vectorised as the others are.
static bool is_baseline_alone(const struct program *program) { return program->seed % 11 == 4; }

static GArray *list_runs(const struct trial *trial, const struct program *program) {
    static const char *const instruction_sets[] = {"baseline", "avx2", "avx512"};
    GArray *runs = g_array_new(false, false, sizeof(struct run));
    g_autofree char *devices = devices_for(trial->devices, program);
    unsigned size = program->warp_size, sizes[] = {size, program->other_warp_size};
    int copies = is_baseline_alone(program) || trial->emulator ? 1 : 2 + has_avx512();
    for (int k = 0; k < copies && strstr(devices, "cpu"); k++)
        add_run(runs, "cpu", size, "HEDDLE_CPU_ISA=%s", instruction_sets[k]);
    for (int k = 0; k < 2 && sizes[k] && strstr(devices, "check"); k++)
        add_run(runs, "check", sizes[k], "HEDDLE_CHECK_WARP=%u", sizes[k]);
    for (unsigned k = 0; k < 2 && strstr(devices, "cuda"); k++)
        add_run(runs, "cuda", size, "HEDDLE_SIM_SEED=%u", program->seed % 1000000 * 2 + k + 1);
    if (strstr(devices, "opencl")) add_run(runs, "opencl", size, "POCL_KERNEL_CACHE=0");
    return runs;
}

GStrv build_command(const struct trial *trial, const struct program *program, const char *source, const char *binary) {
    g_autofree char *devices = devices_for(trial->devices, program);
    // Code that this processor cannot run is built only now and then, to see that it can be.
    const char *targets = devices, *widest = has_avx512() || program->seed % 9 == 5 ? "avx512" : "avx2";
    if (is_baseline_alone(program)) widest = "baseline";
    if (trial->failed_run > 0) {
        g_autoptr(GArray) runs = list_runs(trial, program);
        targets = g_array_index(runs, struct run, trial->failed_run - 1).device;
    }
    GPtrArray *words = g_ptr_array_new();
    g_ptr_array_add(words, g_strdup(trial->hdcc));
    for (char **flag = trial->flags; flag && *flag; flag++) g_ptr_array_add(words, g_strdup(*flag));
    g_ptr_array_add(words, g_strdup("-w"));
    g_ptr_array_add(words, g_strdup(program->seed % 2 ? "-O2" : "-O0"));
    if (program->seed % 7 == 3) g_ptr_array_add(words, g_strdup("-g"));
    g_ptr_array_add(words, g_strconcat("--hd-targets=", *targets ? targets : "cpu", NULL));
    g_ptr_array_add(words, g_strconcat("--hd-cpu-isa=", widest, NULL));
    if (*targets && !strstr(targets, "cpu")) g_ptr_array_add(words, g_strdup("--hd-impl-for-gpus"));
    if (!program->other_warp_size) g_ptr_array_add(words, g_strdup_printf("--hd-warp-size=%u", program->warp_size));
    g_ptr_array_add(words, g_strdup("-I" PRELUDE_FOLDER));
    g_ptr_array_add(words, g_strdup(source));
    g_ptr_array_add(words, g_strconcat("-o", binary, NULL));
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, false);
}

void save_text(const char *path, const char *text) {
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, text, -1, &error)) g_error("%s", error->message);
}

static char *try_run(const struct trial *trial, const struct run *run, char *binary, const char *expected) {
    g_autofree char *hdcc_folder = g_path_get_dirname(trial->hdcc);
    g_autofree char *driver = g_strdup_printf("LD_LIBRARY_PATH=%s/../sim", hdcc_folder);
    g_autofree char *device = g_strconcat("HEDDLE_DEVICE=", run->device, NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    const char *start[] = {"env", driver, device, run->setting};
    for (size_t k = 0; k < G_N_ELEMENTS(start); k++) g_strv_builder_add(words, start[k]);
    for (char **word = trial->emulator; word && *word; word++) g_strv_builder_add(words, *word);
    g_strv_builder_add(words, binary);
    g_auto(GStrv) command = g_strv_builder_end(words);
    g_autofree char *failure = execute(command, RUN_PROCESSOR_SECONDS, expected);
    return failure ? g_strdup_printf("with %s %s %s: %s", driver, device, run->setting, failure) : NULL;
}

char *try_program(struct trial *trial, struct program *program) {
    g_autofree char *expected = expected_output(program, program->warp_size);
    g_autofree char *other = program->other_warp_size ? expected_output(program, program->other_warp_size) : NULL;
    g_autofree char *binary = g_strdup_printf("%s/%u", trial->folder, program->seed);
    g_autofree char *source = g_strconcat(binary, ".c", NULL), *text = print_program(program);
    save_text(source, text);
    g_auto(GStrv) command = build_command(trial, program, source, binary);
    char *failure = execute(command, BUILD_PROCESSOR_SECONDS, "");
    if (failure && !trial->failed_run) trial->failed_run = BUILD_ONLY;

    g_autoptr(GArray) runs = list_runs(trial, program);
    for (int number = 1; number <= (int)runs->len && !failure; number++) {
        if (trial->failed_run && trial->failed_run != number) continue;
        const struct run *run = &g_array_index(runs, struct run, number - 1);
        failure = try_run(trial, run, binary, run->warp_size == program->warp_size ? expected : other);
        if (failure) trial->failed_run = number;
    }
    g_remove(source);
    g_remove(binary);
    return failure;
}
