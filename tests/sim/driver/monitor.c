#include "monitor.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "sim.h"

struct counter {
    long count, fails_at;
    bool repeats;
    CUresult error;
};

static GHashTable *counters;
static int log_file = -1;

// All versions of a function share one counter.
static struct counter *counter_of(const char *name) {
    g_autofree char *key = g_strndup(name, strcspn(name, "_"));
    struct counter *counter = g_hash_table_lookup(counters, key);
    if (!counter) g_hash_table_insert(counters, g_steal_pointer(&key), counter = g_new0(struct counter, 1));
    return counter;
}

static bool is_function(const char *name) {
    void *self = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    g_autofree char *versioned = g_strconcat(name, "_v2", NULL);
    bool exists = self && g_str_has_prefix(name, "cu") && (dlsym(self, name) || dlsym(self, versioned));
    if (self) dlclose(self);
    return exists;
}

// A misspelt name would count nothing and fail nothing, and so let a test pass.
static void require_function(const char *name) {
    if (is_function(name)) return;
    complain("the simulator has no function '%s'", name);
    abort();
}

static void order_failure(const char *function, long nth, int error, bool repeats) {
    struct counter *counter = counter_of(function);
    *counter = (struct counter){counter->count, counter->count + nth, repeats, nth ? error : CUDA_SUCCESS};
}

static void read_failure(const char *text) {
    g_auto(GStrv) parts = g_regex_split_simple("^\\s*(\\w+):([1-9]\\d{0,8})(\\+?):([1-9]\\d{0,2})\\s*$", text, 0, 0);
    if (g_strv_length(parts) < 5) refuse_setting("HEDDLE_SIM_FAIL", "a list such as cuMemAlloc:3:2,cuInit:1+:999");
    require_function(parts[1]);
    order_failure(parts[1], strtol(parts[2], NULL, 10), (int)strtol(parts[4], NULL, 10), *parts[3]);
}

void start_monitor(void) {
    counters = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) failures = g_strsplit(settings.failures ? settings.failures : "", ",", 0);
    for (char **failure = failures; *failure; failure++) read_failure(*failure);

    if (!settings.log) return;
    log_file = g_ascii_strcasecmp(settings.log, "stderr") == 0
                   ? STDERR_FILENO
                   : open(settings.log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (log_file < 0) refuse_setting("HEDDLE_SIM_LOG", "stderr, or a file that can be written");
}

CUresult note_call(const char *function) {
    if (log_file >= 0) dprintf(log_file, "%s\n", function);
    struct counter *counter = counter_of(function);
    counter->count++;
    bool fails = counter->count == counter->fails_at || (counter->repeats && counter->count > counter->fails_at);
    return fails ? counter->error : CUDA_SUCCESS;
}

void add_to_count(const char *name, long amount) { counter_of(name)->count += amount; }

G_GNUC_PRINTF(2, 0) static void write_line(int file, const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    dprintf(file, "heddle-sim: %s\n", text);
}

void explain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (log_file >= 0) write_line(log_file, format, arguments);
    va_end(arguments);
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(STDERR_FILENO, format, arguments);
    va_end(arguments);
}

long heddle_sim_count(const char *name) {
    read_settings_once();
    if (!g_strv_contains((const char *[]){"waits", "kernels", "instructions", NULL}, name)) require_function(name);
    pthread_mutex_lock(&driver_lock);
    long count = counter_of(name)->count;
    pthread_mutex_unlock(&driver_lock);
    return count;
}

void heddle_sim_fail(const char *function, long nth, int error, bool repeats) {
    read_settings_once();
    require_function(function);
    pthread_mutex_lock(&driver_lock);
    order_failure(function, nth, error, repeats);
    pthread_mutex_unlock(&driver_lock);
}
