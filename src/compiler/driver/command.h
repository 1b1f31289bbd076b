// The command line, sorted by what each argument is for.
#pragma once

#include "settings.h"

enum goal {
    GOAL_LINK,
    GOAL_OBJECT,
    GOAL_ASSEMBLY,
    GOAL_NO_CODE, // preprocess, check or print something: clang does all of it
};

enum stage {
    STAGE_FRONT = 1, // C to raw IR
    STAGE_BACK = 2,  // IR to machine code
    STAGE_LINK = 4,
    STAGE_ALL = 7,
    STAGE_NONE = 8, // a flag for hdcc alone
};

// An input, or a flag with its value.
struct argument {
    const char *text, *value;
    unsigned stages;      // 0 for an input
    const char *language; // of an input, if -x gave it
};

struct command {
    GPtrArray *arguments; // without hdcc's own flags, -o, -x, -c and -S
    char **words;         // all of them, with response files expanded
    const char *output;
    const char *runtime_folder; // holds libheddle
    enum goal goal;
    struct settings settings;
    bool saves_temporaries;
};

// Reports what is wrong and gives false.
bool parse_command(char **words, struct command *command);

// The last flag that matches one of the patterns, which have * and ?, and spaces between them; or NULL.
const struct argument *find_flag(const struct command *command, const char *patterns);
bool uses_lto(const struct command *command);
bool is_c_source(const struct argument *argument);
bool is_header(const struct argument *argument);
