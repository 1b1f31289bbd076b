#include "driver/command.h"

#include "abi/descriptor.h"
#include "ir/containers.h"
#include "targets/cpu/isa.h"
#include "targets/target.h"

enum { RESPONSE_FILE_LIMIT = 1000 };

// The flags whose value may be the next word.
static const char *const with_values =
    " -A -B -D -F -I -L -MF -MJ -MQ -MT -T -U -Xassembler -Xclang -Xlinker -Xpreprocessor --param --sysroot -arch "
    "-aux-info"
    " -dumpbase -dumpdir -e -idirafter -imacros -imultilib -include -include-pch -iprefix -iquote -isysroot -isystem"
    " -iwithprefix -iwithprefixbefore -l -mllvm -o -rpath -target -u -x -z --output --language --config -resource-dir ";

// Any other flag goes to every stage, and clang ignores it where it does not apply.
static const struct {
    const char *pattern;
    unsigned stages;
} routes[] = {
    {"-M*", STAGE_FRONT | STAGE_LINK},
    {"-Wp,*", STAGE_FRONT | STAGE_LINK},
    {"-l*", STAGE_LINK},
    {"-Wl,*", STAGE_LINK},
    {"-Xlinker", STAGE_LINK},
    {"-save-temps*", STAGE_LINK},
    {"-emit-llvm", STAGE_BACK | STAGE_LINK},
};

static const char *const without_code = " -E -M -MM -fsyntax-only -### --analyze ";

struct own_flags {
    const char *targets, *targets_origin, *language;
    bool is_for_gpus; // for the files of Heddle's own library whose kernels the cpu device never runs
};

// Words of @FILE take its place, quoted as in a shell.
static bool expand_response_files(GPtrArray *words) {
    for (unsigned k = 0, expanded = 0; k < words->len;) {
        const char *word = words->pdata[k];
        g_autofree char *text = NULL;
        g_autoptr(GError) error = NULL;
        char **inner = NULL;
        if (word[0] != '@' || !g_file_get_contents(word + 1, &text, NULL, NULL)) {
            k++;
            continue;
        }
        const char *start =
            g_strstrip(g_strdelimit(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0), "\r", ' '));
        if (++expanded > RESPONSE_FILE_LIMIT || (*start && !g_shell_parse_argv(start, NULL, &inner, &error))) {
            error_at(NOWHERE, "cannot read the response file '%s': %s", word + 1,
                     error ? error->message : "it includes itself");
            return false;
        }
        g_ptr_array_remove_index(words, k);
        for (unsigned n = 0; inner && inner[n]; n++) g_ptr_array_insert(words, (int)(k + n), inner[n]);
    }
    return true;
}

static void read_warp_size(const char *text, struct settings *settings) {
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    guint64 size = 0;
    if (g_ascii_string_to_unsigned(trimmed, 10, 1, HD_MAX_WARP_SIZE, &size, NULL) && !(size & (size - 1)))
        settings->warp_size = (unsigned)size;
    else error_at(NOWHERE, "--hd-warp-size: '%s' is not one of 1, 2, 4, 8, 16, 32, 64", text);
}

static void read_own_flag(const char *word, struct command *command, struct own_flags *own) {
    const char *value = strchr(word, '=');
    if (g_str_has_prefix(word, "--hd-targets=")) own->targets = value + 1, own->targets_origin = "--hd-targets";
    else if (g_str_has_prefix(word, "--hd-warp-size=")) read_warp_size(value + 1, &command->settings);
    else if (g_str_has_prefix(word, "--hd-cpu-isa=")) command->settings.widest_cpu_isa = read_isa(value + 1);
    else if (g_str_equal(word, "--hd-impl-for-gpus")) own->is_for_gpus = true;
    else if (g_str_equal(word, "--hd-impl-library")) command->settings.is_own_library = true;
    else if (g_str_equal(word, "--hd-report")) command->settings.report = true;
    else if (g_str_equal(word, "--hd-save-temps")) command->saves_temporaries = true;
    else
        error_at(NOWHERE,
                 "unknown option '%s'; hdcc's own are --hd-targets=LIST, --hd-warp-size=N, --hd-cpu-isa=NAME, "
                 "--hd-report and --hd-save-temps",
                 word);
}

static unsigned stages_of(const char *flag) {
    for (size_t k = 0; k < G_N_ELEMENTS(routes); k++)
        if (g_pattern_match_simple(routes[k].pattern, flag)) return routes[k].stages;
    return STAGE_ALL;
}

static void read_argument(struct argument argument, struct command *command, struct own_flags *own) {
    const char *text = argument.text, *value = argument.value ? argument.value : text + MIN(strlen(text), 2);
    if (g_str_has_prefix(text, "--hd-")) {
        read_own_flag(text, command, own);
    } else if (g_str_has_prefix(text, "-o") || g_str_equal(text, "--output")) {
        command->output = value;
    } else if (g_str_has_prefix(text, "-x") || g_str_equal(text, "--language")) {
        own->language = g_str_equal(value, "none") ? NULL : value;
    } else if (g_str_equal(text, "-c") || g_str_equal(text, "-S")) {
        command->goal = MAX(command->goal, text[1] == 'c' ? GOAL_OBJECT : GOAL_ASSEMBLY);
    } else {
        bool is_input = text[0] != '-' || !text[1];
        if (word_in(without_code, text)) command->goal = GOAL_NO_CODE;
        argument.stages = is_input ? 0 : g_str_has_suffix(text, "hd-nested-for") ? STAGE_NONE : stages_of(text);
        argument.language = is_input ? own->language : NULL;
        list_add(command->arguments, g_memdup2(&argument, sizeof argument));
    }
}

static enum debug_level debug_level(const struct command *command) {
    enum debug_level level = DEBUG_NONE;
    each(struct argument *, flag, command->arguments) {
        if (word_in(" -g0 -ggdb0 ", flag->text)) level = DEBUG_NONE;
        else if (word_in(" -g1 -ggdb1 -gmlt -gline-tables-only -gline-directives-only ", flag->text))
            level = DEBUG_LINES;
        else if (g_regex_match_simple("^-g([23]|gdb[23]?|lldb|full|dwarf(-[2-5])?)?$", flag->text, 0, 0))
            level = DEBUG_FULL;
    }
    bool needs_lines = find_flag(command, "*-coverage") || find_flag(command, "-fprofile-arcs");
    return level == DEBUG_NONE && needs_lines ? DEBUG_LINES : level;
}

static enum warning_mode nested_for_warning(const struct command *command) {
    const struct argument *own = find_flag(command, "-W*hd-nested-for"), *all = find_flag(command, "-W*error");
    if (find_flag(command, "-w") || (own && g_str_equal(own->text, "-Wno-hd-nested-for"))) return WARNINGS_HIDDEN;
    const struct argument *deciding = own && strstr(own->text, "error=") ? own : all;
    return deciding && g_str_has_prefix(deciding->text, "-Werror") ? WARNINGS_ARE_ERRORS : WARNINGS_SHOWN;
}

bool parse_command(char **words, struct command *command) {
    *command = (struct command){.arguments = list_new(), .settings.widest_cpu_isa = HD_CPU_ISA_COUNT - 1};
    struct own_flags own = {g_getenv("HEDDLE_TARGETS"), "HEDDLE_TARGETS", NULL, false};
    if (own.targets && !own.targets[strspn(own.targets, " \t\r\n")]) own.targets = NULL;
    g_autoptr(GPtrArray) expanded = list_new();
    for (; *words; words++) list_add(expanded, *words);
    if (!expand_response_files(expanded)) return false;
    for (unsigned k = 0; k < expanded->len; k++) {
        struct argument argument = {.text = expanded->pdata[k]};
        if (word_in(with_values, argument.text)) {
            if (++k == expanded->len) error_at(NOWHERE, "'%s' needs a value after it", argument.text);
            else argument.value = expanded->pdata[k];
        }
        read_argument(argument, command, &own);
    }
    command->settings.debug = debug_level(command);
    command->settings.nested_for_warning = nested_for_warning(command);
    if (!error_count())
        command->settings.targets = choose_targets(own.targets, own.targets_origin, command->settings.warp_size);
    for (const struct target *const *target = known_targets; *target && own.is_for_gpus && !error_count(); target++)
        if ((*target)->is_required) g_ptr_array_remove(command->settings.targets, (void *)*target);
    return !error_count();
}

const struct argument *find_flag(const struct command *command, const char *pattern) {
    for (unsigned k = command->arguments->len; k--;) {
        const struct argument *argument = command->arguments->pdata[k];
        if (argument->stages && g_pattern_match_simple(pattern, argument->text)) return argument;
    }
    return NULL;
}

bool is_c_source(const struct argument *argument) {
    if (argument->stages) return false;
    if (argument->language) return word_in(" c cpp-output ", argument->language);
    return g_str_has_suffix(argument->text, ".c") || g_str_has_suffix(argument->text, ".i");
}
