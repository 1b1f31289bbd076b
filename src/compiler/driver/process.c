#include "driver/process.h"

#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "diagnostics.h"
#include "ir/containers.h"

extern char **environ;

// A list that a signal handler can walk at any moment.
struct temporary {
    const char *path;
    const struct temporary *next;
};

static const char *directory;
static const struct temporary *volatile temporaries;
static volatile pid_t child;

int run_program(GPtrArray *words) {
    g_autoptr(GPtrArray) owned = words;
    const char *program = words->pdata[0];
    list_add(words, NULL);
    pid_t started;
    int status = 0, failure = posix_spawn(&started, program, NULL, NULL, (char **)words->pdata, environ);
    if (failure) {
        error_at(NOWHERE, "cannot run '%s': %s", program, g_strerror(failure));
        return EXIT_FAILURE;
    }
    child = started;
    waitpid(started, &status, 0);
    child = 0;
    if (WIFEXITED(status)) return WEXITSTATUS(status);
    error_at(NOWHERE, "'%s' was stopped: %s", program, g_strsignal(WTERMSIG(status)));
    return EXIT_FAILURE;
}

static void remove_temporaries(void) {
    for (const struct temporary *file = temporaries; file; file = file->next) unlink(file->path);
    rmdir(directory);
}

static void on_signal(int number) {
    if (child) kill(child, SIGTERM), waitpid(child, NULL, 0);
    remove_temporaries();
    signal(number, SIG_DFL);
    raise(number);
}

static void make_directory(void) {
    g_autoptr(GError) error = NULL;
    directory = g_dir_make_tmp("hdcc-XXXXXX", &error);
    if (!directory) {
        error_at(NOWHERE, "%s", error->message);
        remedy("set TMPDIR to a folder that can be written");
        exit(EXIT_FAILURE);
    }
    atexit(remove_temporaries);
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGABRT, SIGSEGV};
    for (size_t k = 0; k < G_N_ELEMENTS(fatal); k++)
        if (signal(fatal[k], on_signal) == SIG_IGN) signal(fatal[k], SIG_IGN);
}

const char *temporary_file(const char *suffix) {
    static unsigned count;
    if (!directory) make_directory();
    struct temporary file = {g_strdup_printf("%s/%u%s", directory, count++, suffix), temporaries};
    temporaries = g_memdup2(&file, sizeof file);
    return file.path;
}

void remove_output(const char *path) {
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_str_has_prefix(path, "/dev/")) unlink(path);
}
