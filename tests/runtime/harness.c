#include "harness.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { MAX_TESTS = 128, SECONDS_BEFORE_GIVING_UP = 120 };

static struct CMUnitTest tests[MAX_TESTS];
static void (*bodies[MAX_TESTS])(void);
static size_t test_count;

struct caught caught;

struct outcome in_child(void (*body)(void)) {
    FILE *errors = tmpfile();
    if (!errors) abort();
    (void)fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (!child) {
        // cmocka would catch these, and go on to the next test in the child.
        static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS};
        for (size_t k = 0; k < sizeof faults / sizeof *faults; k++) (void)signal(faults[k], SIG_DFL);
        if (!getenv("CMOCKA_TEST_ABORT")) setenv("CMOCKA_TEST_ABORT", "1", 1);
        dup2(fileno(errors), STDERR_FILENO);
        alarm(SECONDS_BEFORE_GIVING_UP);
        body();
        exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    struct outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), ""};
    assert_true(pread(fileno(errors), outcome.errors, sizeof outcome.errors - 1, 0) >= 0);
    (void)fclose(errors);
    return outcome;
}

void pass_in_child(void (*body)(void)) {
    struct outcome outcome = in_child(body);
    if (!outcome.status && !*outcome.errors) return;
    (void)fprintf(stderr, "%s\n", outcome.errors);
    fail_msg("the child ended with status %d", outcome.status);
}

static void run_isolated(void **body) { pass_in_child(**(void (***)(void))body); }

void add_test(const char *name, void (*body)(void)) {
    if (test_count == MAX_TESTS) abort();
    bodies[test_count] = body;
    tests[test_count] =
        (struct CMUnitTest){.name = name, .test_func = run_isolated, .initial_state = &bodies[test_count]};
    test_count++;
}

static void remember_error(const hd_error *error, void *context) {
    struct caught *record = context;
    (void)snprintf(record->message, sizeof record->message, "%s", error->message);
    (void)snprintf(record->file, sizeof record->file, "%s", error->file);
    record->status = error->status;
    record->line = error->line;
    record->count++;
}

void catch_errors(void) { hd_set_error_handler(remember_error, &caught); }

void use_threads(int count) {
    char text[16];
    (void)snprintf(text, sizeof text, "%d", count);
    setenv("HEDDLE_THREADS", text, 1);
}

void pause_ms(int milliseconds) { usleep((useconds_t)milliseconds * 1000); }

void await_count(atomic_int *counter, int value) {
    while (*counter < value) usleep(100);
}

pthread_t start_thread(void *(*body)(void *), void *argument) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, body, argument), 0);
    return thread;
}

long process_status(const char *field) {
    FILE *file = fopen("/proc/self/status", "r");
    assert_non_null(file);
    long value = -1;
    for (char line[4096]; file && fgets(line, sizeof line, file);)
        if (strncmp(line, field, strlen(field)) == 0) value = strtol(line + strlen(field), NULL, 10);
    if (file) (void)fclose(file);
    assert_true(value >= 0);
    return value;
}

void limit_growth(size_t bytes) {
    rlim_t limit = (rlim_t)process_status("VmSize:") * 1024 + bytes;
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}), 0);
}

// An argument picks the tests whose names match it; it may hold * and ?.
int main(int argc, char **argv) {
    unsetenv("HEDDLE_DEVICE");
    unsetenv("HEDDLE_THREADS");
    unsetenv("HEDDLE_CPU_ISA");
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests("runtime", tests, test_count, NULL, NULL) != 0 || !test_count;
}
