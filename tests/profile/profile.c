// Usage: profile [PLUGIN NVTX_TOOL], in an empty folder. With the arguments it also needs the locale of profile.sh.
#include <jansson.h>

#include "check.h"
#include "scenarios.h"

static const char *setting_of_child;
static void (*scenario_of_child)(void);

static void set_and_run(void) {
    setenv("HEDDLE_PROFILE", setting_of_child, 1);
    scenario_of_child();
}

static struct outcome profiled(const char *setting, void (*scenario)(void)) {
    setting_of_child = setting, scenario_of_child = scenario;
    check_context("HEDDLE_PROFILE=%s", setting);
    return run_in_child(set_and_run);
}

static const char *label(const char *name, int line) {
    static char text[1000];
    snprintf(text, sizeof text, "%s (%s:%d)", name, scenarios_file, line);
    return text;
}

// The calls in the summary's row that has the words, or -1.
static long calls_of(const char *summary, const char *words) {
    const char *row = strstr(summary, words);
    while (row && row > summary && row[-1] != '\n') row--;
    const char *share = row ? strchr(row, '%') : NULL;
    return share && strtod(row, NULL) > 0 ? strtol(share + 1, NULL, 10) : -1;
}

static json_t *events_in(const char *path) {
    json_error_t error;
    json_t *events = json_object_get(json_load_file(path, JSON_REJECT_DUPLICATES, &error), "traceEvents");
    check_context("%s: %s", path, error.text);
    CHECK(json_is_array(events));
    return events;
}

static double number_of(const json_t *event, const char *key) { return json_number_value(json_object_get(event, key)); }

static bool is_named(const json_t *event, const char *start) {
    return strncmp(json_string_value(json_object_get(event, "name")), start, strlen(start)) == 0;
}

static long count_of(const json_t *events, const char *start) {
    long count = 0;
    for (size_t k = 0; k < json_array_size(events); k++) count += is_named(json_array_get(events, k), start);
    return count;
}

// A viewer drops a span that overlaps another of its row without lying inside it.
static void check_nesting(const json_t *events) {
    long overlaps = 0;
    for (size_t j = 0; j < json_array_size(events); j++)
        for (size_t k = 0; k < json_array_size(events); k++) {
            const json_t *a = json_array_get(events, j), *b = json_array_get(events, k);
            double gap = number_of(b, "ts") - number_of(a, "ts"), rest = number_of(a, "dur") - gap;
            overlaps += number_of(a, "tid") == number_of(b, "tid") && gap > 0 && rest > 0.01 &&
                        number_of(b, "dur") > rest + 0.01;
        }
    CHECK_EQUAL(overlaps, 0);
}

static void summary_lists_the_work(void) {
    struct outcome off = profiled("0", usual), on = profiled(" 1\r", usual);
    CHECK(off.status == 0 && !*off.errors && strcmp(off.output, "4190208 40") == 0);
    CHECK(on.status == 0 && strcmp(on.output, off.output) == 0);
    CHECK_EQUAL(calls_of(on.errors, label("double_all", KERNEL_LINE)), 4);
    CHECK_EQUAL(calls_of(on.errors, label("hd_sum", SUM_LINE)), 1);
    CHECK_EQUAL(calls_of(on.errors, "host to device"), 1);
    CHECK_EQUAL(calls_of(on.errors, "device to host"), 1);
    CHECK_EQUAL(calls_of(on.errors, "hd_wait"), 1);
    CHECK_CONTAINS(on.errors, "4.00 KiB");
    CHECK_CONTAINS(on.errors, "1.00 MiB of device memory");
    CHECK_CONTAINS(on.errors, " 3  outer > inner\n");
    CHECK(!strstr(on.errors, "no time"));
    fputs(on.errors, stdout);
}

static void trace_has_each_call(void) {
    CHECK_CONTAINS(profiled(" My Trace.JSON ", usual).errors, "/My Trace.JSON\n");
    json_t *events = events_in("My Trace.JSON");
    CHECK_EQUAL(count_of(events, label("double_all", KERNEL_LINE)), 4);
    CHECK_EQUAL(count_of(events, "inner"), 3);
    CHECK_EQUAL(count_of(events, "host to device"), 1);
    check_nesting(events);

    CHECK_EQUAL(profiled("threads.json", threads).status, 0);
    events = events_in("threads.json");
    CHECK_EQUAL(count_of(events, "double_all"), THREADS * LAUNCHES);
    check_nesting(events);

    CHECK(WIFSIGNALED(profiled("killed.json", killed).status));
    CHECK(count_of(events_in("killed.json"), "step") > 1000);
}

static void names_stay_text(void) {
    CHECK_EQUAL(profiled("names.json", awkward_names).status, 0);
    json_t *events = events_in("names.json");
    CHECK_EQUAL(count_of(events, AWKWARD "\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD"), 1);
    CHECK_EQUAL(count_of(events, "\1\1\1") + count_of(events, "(no name)") + count_of(events, "never closed"), 3);
    CHECK_CONTAINS(profiled("1", awkward_names).errors, "no region to close: 1\n");
}

static void wrong_settings_stop_the_start(void) {
    struct outcome unknown = profiled("Yes", usual), unwritable = profiled("missing/trace.json", usual);
    CHECK(unknown.status && !*unknown.output && unwritable.status && !*unwritable.output);
    CHECK_CONTAINS(unknown.errors, "HEDDLE_PROFILE is 'Yes'; it must be 1");
    CHECK_CONTAINS(unwritable.errors, "missing/trace.json': No such file");
    CHECK_EQUAL(symlink("/dev/null", "null.json"), 0);
    CHECK_CONTAINS(profiled("null.json", usual).errors, "not a regular file");
}

static void processes_keep_apart(void) {
    struct outcome parent = profiled("family.json", forking);
    json_t *events = events_in("family.json");
    CHECK(count_of(events, "before") == 1 && count_of(events, "after") == 1 && !count_of(events, "in the child"));
    int children = 0;
    for (char *name = strstr(parent.output, "family.pid"); name; name = strstr(name + strlen(name) + 1, "family.pid")) {
        name[strcspn(name, "\n")] = 0;
        events = events_in(name);
        children += count_of(events, "in the child") == 1 && !count_of(events, "before");
    }
    CHECK_EQUAL(children, 2);

    const char *const rank[][2] = {{"OMPI_COMM_WORLD_RANK", "6"},
                                   {"OMPI_COMM_WORLD_SIZE", "8"},
                                   {"OMPI_COMM_WORLD_LOCAL_RANK", "0"},
                                   {"OMPI_COMM_WORLD_LOCAL_SIZE", "1"}};
    for (int k = 0; k < LENGTH(rank); k++) setenv(rank[k][0], rank[k][1], 1);
    profiled("job.json", in_child);
    CHECK_EQUAL(count_of(events_in("job.rank6.json"), "in the child"), 1);
    CHECK_CONTAINS(profiled("1", in_child).errors, "rank 6 of 8");
    for (int k = 0; k < LENGTH(rank); k++) unsetenv(rank[k][0]);
}

static void costs_stay_bounded(void) {
    CHECK(strcmp(profiled("", counting_waits).output, profiled("1", counting_waits).output) == 0);
    struct outcome outcome = profiled("long.json", long_run);
    CHECK(outcome.status == 0 && strtol(outcome.output, NULL, 10) < 100000);
}

static void names_reach_others(const char *tool) {
    CHECK_EQUAL(calls_of(profiled("1", unloading).errors, "in_plugin ("), 1);
    profiled("plugin.json", unloading);
    CHECK_EQUAL(count_of(events_in("plugin.json"), "in_plugin ("), 1);

    setenv("NVTX_INJECTION64_PATH", tool, 1);
    struct outcome outcome = profiled("", usual);
    CHECK(outcome.status == 0 && !*outcome.errors);
    CHECK_CONTAINS(outcome.output, ")][outer[inner[double_all (");
    CHECK_CONTAINS(outcome.output, ")]]][hd_sum (");
    unsetenv("NVTX_INJECTION64_PATH");
}

int main(int argc, char **argv) {
    if (argc == 2) return in_child(), 0;
    unsetenv("HEDDLE_PROFILE");
    plugin_path = argc > 2 ? argv[1] : NULL;
    summary_lists_the_work();
    trace_has_each_call();
    names_stay_text();
    wrong_settings_stop_the_start();
    processes_keep_apart();
    costs_stay_bounded();
    if (plugin_path) names_reach_others(argv[2]);
    return verdict();
}
