#include "commands.h"

#include <fcntl.h>
#include <glib.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static double seconds_of(struct timeval time) { return (double)time.tv_sec + (double)time.tv_usec / 1e6; }

struct cost run_command(const char *const *words) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, ERRORS, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    gint64 start = g_get_monotonic_time();
    pid_t child;
    int status;
    struct rusage usage;
    if (posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ) ||
        wait4(child, &status, 0, &usage) != child)
        g_error("cannot run %s", words[0]);
    posix_spawn_file_actions_destroy(&actions);
    return (struct cost){(double)(g_get_monotonic_time() - start) / 1e6,
                         seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime), (double)usage.ru_maxrss / 1024,
                         status != 0};
}

struct cost run_or_exit(const char *const *words) {
    struct cost cost = run_command(words);
    if (!cost.has_failed) return cost;
    g_autofree char *command = g_strjoinv(" ", (char **)words), *folder = g_get_current_dir(), *errors = NULL;
    g_file_get_contents(ERRORS, &errors, NULL, NULL);
    g_printerr("This failed in %s: %s\n%s", folder, command, errors);
    exit(EXIT_FAILURE);
}

void keep_quicker(struct cost *best, struct cost other) {
    if (!best->seconds || other.seconds < best->seconds) *best = other;
}
