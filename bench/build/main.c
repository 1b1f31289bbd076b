// How long hdcc takes, beside clang and nvcc and against its limits. All that it builds is run and verified.
#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>

#include "commands.h"
#include "sources.h"

enum { SHORT_ROUNDS = 15, ROUNDS = 3, MOST_SECONDS = 60, MOST_MEBIBYTES = 1907 /* 2 GB */ };

#define CACHE "cache"
#define COMPILE(compiler, ...) MUST_RUN(compiler, "-I", SOURCE_FOLDER, "-c", __VA_ARGS__)

static void save(const char *path, writer *write, int size) {
    g_autoptr(GString) text = g_string_new(NULL);
    write(text, size);
    if (!g_file_set_contents(path, text->str, -1, NULL)) g_error("cannot write %s", path);
}

static void print_cost(const char *row, struct cost cost) {
    printf("%-36s %8.3f %8.3f %6.0f", row, cost.seconds, cost.processor_seconds, cost.mebibytes);
}

static void print_ratio(const char *row, struct cost cost, const char *peer, struct cost peers, double most) {
    double ratio = cost.seconds / peers.seconds;
    print_cost(row, cost);
    printf("   %.2f times the %.3f s of %s; at most %g%s\n", ratio, peers.seconds, peer, most,
           ratio > most ? "  MISSED" : "");
}

static void print_limits(const char *row, struct cost cost) {
    print_cost(row, cost);
    printf("   at most %d s and 2 GB%s\n", MOST_SECONDS,
           cost.seconds > MOST_SECONDS || cost.mebibytes > MOST_MEBIBYTES ? "  MISSED" : "");
}

// With built.o, and up to two more objects.
static struct cost link_checker(const char *second, const char *third) {
    return MUST_RUN(HDCC, "-rdynamic", "-o", "checker", "checker.o", "built.o", second, third);
}

// The first run has the device that a program chooses.
static void run_checker(const char *argument, bool has_kernels) {
    if (has_kernels) MUST_RUN("./checker", argument);
    if (has_kernels) MUST_RUN("env", "HEDDLE_DEVICE=check", "./checker", argument);
    MUST_RUN("env", "HEDDLE_DEVICE=cpu", "./checker", argument);
    MUST_RUN("env", "HEDDLE_DEVICE=cpu", "HEDDLE_CPU_ISA=baseline", "./checker", argument);
}

static void verify(const char *other_object, const char *argument, bool has_kernels) {
    link_checker(other_object, NULL);
    run_checker(argument, has_kernels);
}

static void compile_serially(const char *source) {
    COMPILE(CLANG, "-I", HEDDLE_INCLUDE, "-DHEDDLE_SERIAL", "-Drun=serial_run", source, "-o", "serial.o");
}

static void time_plain_file(int functions, const char *level) {
    struct cost ours = {0}, clang = {0};
    save("plain.c", write_plain_functions, functions);
    for (int round = 0; round < SHORT_ROUNDS; round++) {
        keep_quicker(&ours, COMPILE(HDCC, level, "plain.c", "-o", "built.o"));
        keep_quicker(&clang, COMPILE(CLANG, level, "-Drun=serial_run", "plain.c", "-o", "serial.o"));
    }
    verify("serial.o", NULL, false);
    g_autofree char *row = g_strdup_printf("no kernels, %d lines, %s", 10 * functions, level);
    print_ratio(row, ours, "clang", clang, 1.5);
}

static void time_kernels(void) {
    struct cost few = {0}, nvcc = {0};
    save("few.c", write_heddle_kernels, 20);
    save("few.cu", write_cuda_kernels, 20);
    for (int round = 0; round < ROUNDS; round++) {
        keep_quicker(&few, COMPILE(HDCC, "-O2", "few.c", "-o", "built.o"));
        if (*NVCC) keep_quicker(&nvcc, COMPILE(NVCC, "-O2", "few.cu", "-o", "cuda.o"));
    }
    verify(NULL, "20", true);
    if (*NVCC) print_ratio("20 kernels", few, "nvcc", nvcc, 1);
    else print_cost("20 kernels", few), puts("   nvcc is left out: CMake found no CUDA toolkit");

    save("many.c", write_heddle_kernels, 200);
    struct cost many = COMPILE(HDCC, "-O2", "many.c", "-o", "built.o");
    verify(NULL, "200", true);
    print_ratio("200 kernels", many, "20", few, 12);
}

static void time_large_kernel(const char *row, writer *write, int size) {
    save("large.c", write, size);
    struct cost cost = COMPILE(HDCC, "-O2", "large.c", "-o", "built.o");
    compile_serially("large.c");
    verify("serial.o", NULL, true);
    print_limits(row, cost);
}

static void time_refusal(const char *row, writer *write, int size) {
    save("large.c", write, size);
    struct cost cost = RUN(HDCC, "-I", SOURCE_FOLDER, "-c", "large.c");
    g_autofree char *errors = NULL;
    if (!cost.has_failed || !g_file_get_contents(ERRORS, &errors, NULL, NULL) || !strstr(errors, "limit"))
        g_error("%s was not refused at a limit", row);
    print_cost(row, cost);
    puts("   refused at a limit");
}

static unsigned count_files(const char *folder) {
    unsigned count = 0;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    while (listing && g_dir_read_name(listing)) count++;
    return count;
}

// The cache gains a file for each kernel that a link generates.
static void time_link(const char *row, int factor, unsigned most_generated) {
    save("steps.c", write_steps, factor);
    COMPILE(HDCC, "-O2", "steps.c");
    unsigned before = count_files(CACHE);
    struct cost cost = link_checker("serial.o", "steps.o");
    unsigned generated = count_files(CACHE) - before;
    run_checker(NULL, true);
    print_cost(row, cost);
    printf("   generated %u of %d kernels; at most %u%s\n", generated, STEPS, most_generated,
           generated > most_generated ? "  MISSED" : "");
}

static void time_links(void) {
    MUST_RUN("rm", "-rf", CACHE);
    save("callers.c", write_callers, STEPS);
    COMPILE(HDCC, "-O2", "callers.c", "-o", "built.o");
    compile_serially("callers.c");
    time_link("linking kernels that call a file", 100, STEPS);
    time_link("again, with one function changed", 101, 1);
}

static void time_plain_files(void) {
    time_plain_file(1, "-O2");
    time_plain_file(100, "-O0");
    time_plain_file(100, "-O2");
}

static void time_lines(void) {
    time_large_kernel("a kernel of 1,000 straight lines", write_straight_lines, 1000);
    time_large_kernel("a kernel of 10,000 straight lines", write_straight_lines, 10000);
}

static void time_calls(void) {
    time_large_kernel("calls 200 deep", write_chain, 200);
    time_large_kernel("calls 2,000 deep", write_chain, 2000);
    time_large_kernel("a tree of 2^12 calls", write_tree, 12);
    time_refusal("a tree of 2^40 calls", write_tree, 40);
}

static const struct {
    const char *name;
    void (*time)(void);
} groups[] = {{"plain", time_plain_files},
              {"kernels", time_kernels},
              {"links", time_links},
              {"lines", time_lines},
              {"calls", time_calls}};

static size_t find_group(const char *name) {
    for (size_t k = 0; k < G_N_ELEMENTS(groups); k++)
        if (g_ascii_strcasecmp(groups[k].name, name) == 0) return k;
    g_printerr("usage: heddle-build-time [plain] [kernels] [links] [lines] [calls]\n");
    exit(EXIT_FAILURE);
}

int main(int count, char **words) {
    bool is_named[G_N_ELEMENTS(groups)] = {false};
    for (int k = 1; k < count; k++) is_named[find_group(words[k])] = true;
    if (g_mkdir_with_parents(WORK_FOLDER, 0777) || g_chdir(WORK_FOLDER)) g_error("cannot enter %s", WORK_FOLDER);
    g_unsetenv("HEDDLE_TARGETS");
    g_setenv("HEDDLE_CACHE", CACHE, true);
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    g_autofree char *checker = g_build_filename(SOURCE_FOLDER, "checker.c", NULL);
    COMPILE(HDCC, "-O1", checker);
    printf("%-36s %8s %8s %6s\n", "hdcc, for the default targets", "seconds", "of CPU", "MiB");
    for (size_t k = 0; k < G_N_ELEMENTS(groups); k++)
        if (count == 1 || is_named[k]) groups[k].time();
    return EXIT_SUCCESS;
}
