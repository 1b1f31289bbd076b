#include "driver/command.h"

#include "abi/descriptor.h"
#include "driver/locations.h"
#include "driver/response_files.h"
#include "ir/containers.h"
#include "targets/cpu/isa.h"
#include "targets/target.h"

// The flags whose value may be the next word.
static const char *const with_values =
    " -A -B -D -F -G -I -L -MF -MJ -MQ -MT -T -U -Xanalyzer -Xarch_host -Xassembler -Xclang -Xlinker -Xopenmp-target"
    " -Xpreprocessor -arch -cxx-isystem -dependency-dot -dependency-file -dumpbase -dumpdir -e -fdebug-compilation-dir"
    " -idirafter -iframework -imacros -imultilib -include -include-pch -iprefix -iquote -isysroot -isystem"
    " -isystem-after -ivfsoverlay -iwithprefix -iwithprefixbefore -iwithsysroot -l -mllvm -mthread-model -o"
    " -resource-dir -rpath -serialize-diagnostics -specs -target -u -x -z --analyzer-output --assert --config"
    " --define-macro --for-linker --force-link --imacros --include --include-directory --include-directory-after"
    " --include-prefix --include-with-prefix --library-directory --param --prefix --print-file-name --print-prog-name"
    " --rtlib --serialize-diagnostics --std --stdlib --sysroot --undefine-macro ";

// Other spellings of the flags that hdcc looks at. One that ends in = has its value attached.
static const struct {
    const char *spelling, *flag;
} aliases[] = {
    {"--output", "-o"},
    {"--output=", "-o"},
    {"--language", "-x"},
    {"--language=", "-x"},
    {"--compile", "-c"},
    {"--assemble", "-S"},
    {"--preprocess", "-E"},
    {"--dependencies", "-M"},
    {"--user-dependencies", "-MM"},
    {"--write-dependencies", "-MD"},
    {"--write-user-dependencies", "-MMD"},
    {"--debug", "-g"},
    {"--debug=", "-g"},
    {"--optimize", "-O"},
    {"--optimize=", "-O"},
    {"--no-warnings", "-w"},
    {"--shared", "-shared"},
    {"--static", "-static"},
    {"--save-temps", "-save-temps"},
    {"--save-temps=", "-save-temps="},
};

// Any other flag goes to every stage, and clang ignores it where it does not apply.
static const struct {
    const char *patterns;
    unsigned stages;
} routes[] = {
    {"-M* -Wp,* -l* -Wl,* -Xlinker *-serialize-diagnostics", STAGE_FRONT | STAGE_LINK},
    {"-emit-llvm", STAGE_BACK | STAGE_LINK},
    {"-W*hd-nested-for", STAGE_NONE},
};

static const char *const without_code = "-E -M -MM -fsyntax-only --analyze -emit-ast -dumpversion "
                                        "-dumpmachine -print-* --print-* --version -help --help*";

struct own_flags {
    const char *targets, *targets_origin, *language;
    bool is_for_gpus; // for the files of Heddle's own library and tests whose kernels the cpu device never runs
};

static bool matches(const char *patterns, const char *word) {
    g_auto(GStrv) list = g_strsplit(patterns, " ", -1);
    for (char **pattern = list; *pattern; pattern++)
        if (g_pattern_match_simple(*pattern, word)) return true;
    return false;
}

static const char *usual_spelling(const char *word) {
    for (size_t k = 0; k < G_N_ELEMENTS(aliases); k++) {
        const char *spelling = aliases[k].spelling;
        if (g_str_has_suffix(spelling, "=") ? g_str_has_prefix(word, spelling) : g_str_equal(word, spelling))
            return g_strconcat(aliases[k].flag, word + strlen(spelling), NULL);
    }
    return word;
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
    else if (g_str_has_prefix(word, "--hd-runtime="))
        command->runtime_folder = g_canonicalize_filename(value + 1, NULL);
    else if (g_str_equal(word, "--hd-impl-for-gpus")) own->is_for_gpus = true;
    else if (g_str_equal(word, "--hd-impl-library")) command->settings.is_own_library = true;
    else if (g_str_has_prefix(word, "--hd-impl-index=")) command->settings.algorithm_stem = value + 1;
    else if (g_str_equal(word, "--hd-report")) command->settings.report = true;
    else if (g_str_equal(word, "--hd-save-temps")) command->saves_temporaries = true;
    else
        error_at(NOWHERE,
                 "unknown option '%s'; hdcc's own are --hd-targets=LIST, --hd-warp-size=N, --hd-cpu-isa=NAME, "
                 "--hd-runtime=FOLDER, --hd-report and --hd-save-temps",
                 word);
}

static unsigned stages_of(const char *flag) {
    for (size_t k = 0; k < G_N_ELEMENTS(routes); k++)
        if (matches(routes[k].patterns, flag)) return routes[k].stages;
    return STAGE_ALL;
}

static void read_argument(struct argument argument, struct command *command, struct own_flags *own) {
    const char *text = argument.text, *value = argument.value ? argument.value : text + MIN(strlen(text), 2);
    if (g_str_has_prefix(text, "--hd-")) {
        read_own_flag(text, command, own);
    } else if (g_str_has_prefix(text, "-o") && !g_str_has_prefix(text, "-object-file-name")) {
        command->output = value;
    } else if (g_str_has_prefix(text, "-x")) {
        own->language = g_str_equal(value, "none") ? NULL : value;
    } else if (g_str_equal(text, "-c") || g_str_equal(text, "-S")) {
        command->goal = MAX(command->goal, text[1] == 'c' ? GOAL_OBJECT : GOAL_ASSEMBLY);
    } else if (!g_str_equal(text, "--")) {
        bool is_input = text[0] != '-' || !text[1];
        if (!is_input && matches(without_code, text)) command->goal = GOAL_NO_CODE;
        argument.stages = is_input ? 0 : stages_of(text);
        argument.language = is_input ? own->language : NULL;
        list_add(command->arguments, g_memdup2(&argument, sizeof argument));
    }
}

static enum debug_level debug_level(const struct command *command) {
    enum debug_level level = DEBUG_NONE;
    const struct argument *flag =
        find_flag(command, "-g -g0 -g1 -g2 -g3 -ggdb* -glldb -gsce -gdbx -gfull -gmlt -gline-*-only "
                           "-gdwarf -gdwarf-? -ginline-line-tables -gmodules");
    if (flag && !matches("-g*0", flag->text))
        level = matches("-g*1 -gmlt -gline-*", flag->text) ? DEBUG_LINES : DEBUG_FULL;
    // These report or read places in the source.
    bool needs_lines = find_flag(command, "-coverage --coverage -ftest-coverage -fprofile-arcs -fprofile-sample-use* "
                                          "-fauto-profile* -fstack-usage -Rpass* -fsave-optimization-record* "
                                          "-foptimization-record-*");
    return level == DEBUG_NONE && needs_lines ? DEBUG_LINES : level;
}

static enum warning_mode nested_for_warning(const struct command *command) {
    const struct argument *own = find_flag(command, "-W*hd-nested-for"), *all = find_flag(command, "-W*error");
    if (find_flag(command, "-w") || (own && g_str_equal(own->text, "-Wno-hd-nested-for"))) return WARNINGS_HIDDEN;
    const struct argument *deciding = own && strstr(own->text, "error=") ? own : all;
    return deciding && g_str_has_prefix(deciding->text, "-Werror") ? WARNINGS_ARE_ERRORS : WARNINGS_SHOWN;
}

// As clang decides, except for the extensions that run a block's code after its end.
static bool marks_lifetimes(const struct command *command) {
    const struct argument *level = find_flag(command, "-O*");
    bool is_wanted = (level && !g_str_equal(level->text, "-O0")) || find_flag(command, "-fsanitize=*address*");
    return is_wanted && !find_flag(command, "-fopenmp* -fopenacc -fblocks -fdefer-ts -fms-extensions");
}

static void locate_runtime(struct command *command) {
    const struct argument *target = find_flag(command, "--target=*");
    if (!target) target = find_flag(command, "-target");
    const char *triple = !target ? NULL : target->value ? target->value : strchr(target->text, '=') + 1;
    if (!command->runtime_folder) command->runtime_folder = runtime_folder_for(triple);
    command->settings.library_directory = g_build_filename(command->runtime_folder, "heddle", NULL);
}

bool parse_command(char **words, struct command *command) {
    *command = (struct command){.arguments = list_new(), .settings.widest_cpu_isa = HD_CPU_ISA_COUNT - 1};
    struct own_flags own = {g_getenv("HEDDLE_TARGETS"), "HEDDLE_TARGETS", NULL, false};
    if (own.targets && !own.targets[strspn(own.targets, " \t\r\n")]) own.targets = NULL;
    GPtrArray *expanded = list_new();
    for (; *words; words++)
        if (!add_expanded(expanded, *words)) return false;
    list_add(expanded, NULL);
    command->words = (char **)g_ptr_array_free(expanded, false);
    for (words = command->words; *words; words++) {
        struct argument argument = {.text = usual_spelling(*words)};
        if (word_in(with_values, argument.text)) {
            if (words[1]) argument.value = *++words;
            else error_at(NOWHERE, "'%s' needs a value after it", argument.text);
        }
        read_argument(argument, command, &own);
    }
    command->settings.debug = debug_level(command);
    command->settings.nested_for_warning = nested_for_warning(command);
    command->settings.marks_lifetimes = marks_lifetimes(command);
    command->settings.find_lld = lld_path;
    locate_runtime(command);
    if (!error_count()) command->settings.targets = choose_targets(own.targets, own.targets_origin, &command->settings);
    if (!error_count() && own.is_for_gpus) drop_required_targets(command->settings.targets);
    return !error_count();
}

const struct argument *find_flag(const struct command *command, const char *patterns) {
    for (unsigned k = command->arguments->len; k--;) {
        const struct argument *argument = command->arguments->pdata[k];
        if (argument->stages && matches(patterns, argument->text)) return argument;
    }
    return NULL;
}

bool uses_lto(const struct command *command) {
    const struct argument *flag = find_flag(command, "-flto -flto=* -fno-lto");
    return flag && !g_str_equal(flag->text, "-fno-lto");
}

bool is_header(const struct argument *argument) {
    if (argument->stages) return false;
    return argument->language ? matches("*-header", argument->language)
                              : matches("*.h *.H *.hh *.hpp *.hxx", argument->text);
}

bool is_c_source(const struct argument *argument) {
    if (argument->stages) return false;
    if (argument->language) return word_in(" c cpp-output ", argument->language);
    return g_str_has_suffix(argument->text, ".c") || g_str_has_suffix(argument->text, ".i");
}
