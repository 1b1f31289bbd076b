// Tries the program of each seed in a range, and counts the kernels that pass.
#include <glib/gstdio.h>
#include <stdio.h>

#include "generator.h"
#include "print.h"
#include "shrink.h"
#include "trial.h"

struct campaign {
    struct trial trial;
    const char *command;
    gboolean shrinks;
    GMutex lock; // for the rest
    guint64 next, last;
    unsigned failures, kernels, pinned_kernels;
};

static bool still_fails(struct program *program, void *trial) {
    g_autofree char *failure = try_program(trial, program);
    return failure;
}

// Leaves the source and its right output in the working directory.
static void report(const struct campaign *campaign, struct trial *trial, struct program *program, const char *failure) {
    g_autofree char *stem = g_strdup_printf("random-%u", program->seed), *binary = g_canonicalize_filename(stem, NULL);
    g_autofree char *source = g_strconcat(binary, ".c", NULL), *text = print_program(program);
    g_autofree char *right = g_strconcat(binary, ".expected", NULL);
    g_autofree char *expected = expected_output(program, program->warp_size);
    save_text(source, text);
    save_text(right, expected);
    g_auto(GStrv) words = build_command(trial, program, source, binary);
    g_autofree char *build = g_strjoinv(" ", words);
    printf("seed %u failed: %s\n  build it: %s\n  its output at warp size %u should be: %s\n", program->seed, failure,
           build, program->warp_size, right);
    if (!campaign->shrinks)
        printf("  shrink it: %s --hdcc %s --devices %s --shrink %u\n", campaign->command, trial->hdcc, trial->devices,
               program->seed);
    fflush(stdout);
}

static void try_seed(struct campaign *campaign, unsigned seed) {
    struct program *program = generate_program(seed);
    struct trial trial = campaign->trial;
    g_autofree char *failure = try_program(&trial, program), *shrunk = NULL;
    if (failure && campaign->shrinks) {
        shrink(program, still_fails, &trial);
        shrunk = try_program(&trial, program);
    }
    g_mutex_lock(&campaign->lock);
    if (failure) report(campaign, &trial, program, shrunk ? shrunk : failure);
    if (failure) campaign->failures++;
    else if (program->other_warp_size) campaign->kernels += program->kernels->len;
    else campaign->pinned_kernels += program->kernels->len;
    g_mutex_unlock(&campaign->lock);
    program_free(program);
}

static void *work(void *context) {
    struct campaign *campaign = context;
    for (;;) {
        g_mutex_lock(&campaign->lock);
        guint64 seed = campaign->next++;
        g_mutex_unlock(&campaign->lock);
        if (seed > campaign->last) return NULL;
        try_seed(campaign, (unsigned)seed);
    }
}

static void run_campaign(struct campaign *campaign, int jobs) {
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("heddle-random-XXXXXX", &error);
    if (!folder) g_error("%s", error->message);
    campaign->trial.folder = folder;
    guint64 first = campaign->next;
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (int k = 0; k < jobs; k++) g_ptr_array_add(threads, g_thread_new("job", work, campaign));
    for (int k = 0; k < jobs; k++) g_thread_join(threads->pdata[k]);
    g_rmdir(folder);
    printf("seeds %u to %u: %u kernels passed on %s, and %u with a pinned warp size; %u programs failed\n",
           (unsigned)first, (unsigned)campaign->last, campaign->kernels, campaign->trial.devices,
           campaign->pinned_kernels, campaign->failures);
}

static void print_seed(unsigned seed) {
    struct program *program = generate_program(seed);
    if (program->other_warp_size) g_free(expected_output(program, program->other_warp_size));
    g_autofree char *text = print_program(program);
    fputs(text, stdout);
    program_free(program);
}

static bool parse_seed(const char *text, guint64 *seed) {
    return g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT, seed, NULL);
}

int main(int count, char **arguments) {
    g_autofree char *hdcc = NULL, *devices = NULL;
    struct campaign campaign = {.command = arguments[0]};
    g_auto(GStrv) flags = NULL, emulator = NULL;
    gboolean prints = false;
    int jobs = 1;
    const GOptionEntry options[] = {
        {"hdcc", 0, 0, G_OPTION_ARG_FILENAME, &hdcc, "The compiler to test, if not this build's", "BUILD/bin/hdcc"},
        {"devices", 0, 0, G_OPTION_ARG_STRING, &devices, "Where to run them, if not on " DEFAULT_DEVICES, "LIST"},
        {"flag", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags, "One more argument of hdcc", "WORD"},
        {"run-with", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &emulator, "One word of an emulator's command", "WORD"},
        {"jobs", 0, 0, G_OPTION_ARG_INT, &jobs, "How many programs to try at once", "N"},
        {"shrink", 0, 0, G_OPTION_ARG_NONE, &campaign.shrinks, "Cut each failing program down", NULL},
        {"print", 0, 0, G_OPTION_ARG_NONE, &prints, "Only print the programs", NULL},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new("FIRST-SEED [LAST-SEED]");
    g_option_context_add_main_entries(context, options, NULL);
    if (!g_option_context_parse(context, &count, &arguments, NULL) || count < 2 || count > 3 || jobs < 1 ||
        (devices && !g_regex_match_simple("^(cpu|check|cuda|opencl)(,(?1))*$", devices, 0, 0)) ||
        !parse_seed(arguments[1], &campaign.next) || !parse_seed(arguments[count - 1], &campaign.last) ||
        campaign.last < campaign.next) {
        g_autofree char *help = g_option_context_get_help(context, true, NULL);
        fputs(help, stderr);
        return 2;
    }
    campaign.trial = (struct trial){.hdcc = hdcc ? hdcc : DEFAULT_HDCC,
                                    .devices = devices ? devices : DEFAULT_DEVICES,
                                    .flags = flags,
                                    .emulator = emulator};
    if (!prints) run_campaign(&campaign, jobs);
    for (guint64 seed = campaign.next; prints && seed <= campaign.last; seed++) print_seed((unsigned)seed);
    return campaign.failures != 0;
}
