#define _GNU_SOURCE
#include "driver/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "diagnostics.h"
#include "driver/response_files.h"
#include "ir/containers.h"

// Linux allows at least 128 KiB for the arguments and the environment together.
enum { LONGEST_COMMAND = 64 << 10 };

static const char *volatile folder, *volatile unfinished_output;
static volatile pid_t child;
static pid_t owner; // of the files; a forked child shares the handlers, and leaves them alone

// Calls only what a signal handler may.
static void remove_temporaries(void) {
    if (getpid() != owner) return;
    if (unfinished_output) unlink(unfinished_output);
    int descriptor = folder ? open(folder, O_RDONLY | O_DIRECTORY) : -1;
    if (descriptor < 0) return;
    struct dirent64 entries[8];
    for (ssize_t length; (length = getdents64(descriptor, entries, sizeof entries)) > 0;)
        for (char *at = (char *)entries; at < (char *)entries + length; at += ((struct dirent64 *)at)->d_reclen)
            unlinkat(descriptor, ((struct dirent64 *)at)->d_name, 0);
    close(descriptor);
    rmdir(folder);
}

static void on_signal(int number) {
    if (child) kill(child, SIGTERM), waitpid(child, NULL, 0);
    remove_temporaries();
    signal(number, SIG_DFL);
    raise(number);
}

void clean_up_on_exit(void) {
    owner = getpid();
    static char stack[64 << 10]; // for when the ordinary one has overflowed
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK}, old;
    sigfillset(&action.sa_mask);
    static const int fatal[] = {SIGINT,  SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGALRM, SIGABRT,
                                SIGSEGV, SIGBUS,  SIGILL, SIGFPE,  SIGXCPU, SIGXFSZ};
    for (size_t k = 0; k < G_N_ELEMENTS(fatal); k++)
        if (!sigaction(fatal[k], NULL, &old) && old.sa_handler != SIG_IGN) sigaction(fatal[k], &action, NULL);
    // If it stayed ignored, waitpid would give no status.
    signal(SIGCHLD, SIG_DFL);
    atexit(remove_temporaries);
}

// Until the mask is restored, no handler can see something made but not yet recorded.
static sigset_t block_signals(void) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    return before;
}

static int start_child(char **words, const char *input, bool is_silent) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (input) posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input, O_RDONLY, 0);
    for (int stream = STDOUT_FILENO; is_silent && stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0);
    sigset_t before = block_signals();
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t started = 0;
    int failure = posix_spawn(&started, words[0], &actions, &attributes, words, environ);
    child = started;
    sigprocmask(SIG_SETMASK, &before, NULL);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

// Clang writes NAME.o as NAME-xxxxxxxx.o.tmp first, and cannot remove that if it is killed outright.
static void remove_drafts(const char *output) {
    g_autofree char *parent = g_path_get_dirname(output), *stem = g_path_get_basename(output);
    char *dot = strrchr(stem, '.');
    g_autofree char *pattern =
        g_strdup_printf("%.*s-????????%s.tmp", (int)(dot ? (size_t)(dot - stem) : strlen(stem)), stem, dot ? dot : "");
    g_autoptr(GDir) files = g_dir_open(parent, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(parent, name, NULL);
        if (g_pattern_match_simple(pattern, name)) unlink(path);
    }
}

static int run(GPtrArray *words, const char *input, bool is_silent) {
    g_autoptr(GPtrArray) owned = words;
    size_t bytes = 0;
    each(const char *, word, words) bytes += strlen(word) + 1 + sizeof word;
    list_add(words, NULL);
    char **all = (char **)words->pdata;
    g_autofree char *text = bytes > LONGEST_COMMAND ? quote_words(all + 1) : NULL;
    g_autofree char *file = text ? g_strconcat("@", temporary_text(text), NULL) : NULL;
    int status = 0, failure = start_child(file ? (char *[]){all[0], file, NULL} : all, input, is_silent);
    if (failure) {
        error_at(NOWHERE, "cannot run '%s': %s", all[0], g_strerror(failure));
        return EXIT_FAILURE;
    }
    waitpid(child, &status, 0);
    child = 0;
    if (WIFEXITED(status)) return WEXITSTATUS(status);
    // As when the output goes to `head`, which is no fault.
    if (WTERMSIG(status) == SIGPIPE) raise(SIGPIPE);
    if (!is_silent) error_at(NOWHERE, "'%s' was stopped: %s", all[0], g_strsignal(WTERMSIG(status)));
    if (unfinished_output) remove_drafts(unfinished_output);
    return EXIT_FAILURE;
}

int run_program(GPtrArray *words) { return run(words, NULL, false); }
int run_program_on(GPtrArray *words, const char *input) { return run(words, input, false); }
int run_silently(GPtrArray *words) { return run(words, NULL, true); }

static G_NORETURN void refuse_folder(const GError *error) {
    error_at(NOWHERE, "%s", error->message);
    remedy("set TMPDIR to a folder that can be written");
    exit(EXIT_FAILURE);
}

const char *temporary_folder(void) {
    if (folder) return folder;
    g_autoptr(GError) error = NULL;
    sigset_t before = block_signals();
    folder = g_dir_make_tmp("hdcc-XXXXXX", &error);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (!folder) refuse_folder(error);
    g_setenv("TMPDIR", folder, true);
    return folder;
}

const char *temporary_file(const char *suffix) {
    static unsigned count;
    return g_strdup_printf("%s/hdcc.%u%s", temporary_folder(), count++, suffix);
}

const char *temporary_text(const char *text) {
    const char *path = temporary_file(".txt");
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &error)) refuse_folder(error);
    return path;
}

bool is_stream(const char *path) {
    if (g_str_equal(path, "-") || has_match("^/(dev/(std|fd/)|proc/)", path)) return true;
    return g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

void remove_output(const char *path) {
    if (!is_stream(path)) unlink(path);
}

void begin_output(const char *path) { unfinished_output = is_stream(path) ? NULL : path; }

int end_output(int status) {
    if (status && unfinished_output) unlink(unfinished_output);
    unfinished_output = NULL;
    return status;
}
