#include "symbols.h"

#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_FRAMES = 32 };

struct code_place {
    uintptr_t address, offset;
    const char *object; // "" for the program itself, NULL if none holds the address
};

static int visit_object(struct dl_phdr_info *object, size_t bytes, void *data) {
    (void)bytes;
    struct code_place *place = data;
    uintptr_t offset = place->address - object->dlpi_addr;
    for (int k = 0; k < object->dlpi_phnum; k++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[k];
        if (segment->p_type != PT_LOAD || offset - segment->p_vaddr >= segment->p_memsz) continue;
        place->offset = offset;
        place->object = object->dlpi_name;
        return 1;
    }
    return 0;
}

static struct code_place place_of(uintptr_t address) {
    struct code_place place = {.address = address};
    dl_iterate_phdr(visit_object, &place);
    return place;
}

static bool is_c_library(struct code_place place) { return place.object && strstr(place.object, "/libc.so"); }

static struct code_place first_outside_c_library(uintptr_t instruction) {
    struct code_place place = place_of(instruction);
    void *frames[MOST_FRAMES];
    int count = is_c_library(place) ? backtrace(frames, MOST_FRAMES) : 0, k = 0;
    while (k < count && (uintptr_t)frames[k] != instruction) k++;
    // A return address may belong to the line after its call.
    while (++k < count && is_c_library(place)) place = place_of((uintptr_t)frames[k] - 1);
    return place;
}

// Leaves `output` as it is if the command cannot be run.
static void read_output(char *const *command, char *output, size_t room) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC)) return;
    pid_t child;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    bool has_started = posix_spawnp(&child, command[0], &actions, NULL, command, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    for (ssize_t count; room > 1 && (count = read(ends[0], output, room - 1)) > 0; room -= (size_t)count) {
        output += count;
        *output = 0;
    }
    close(ends[0]);
    if (has_started) waitpid(child, NULL, 0);
}

// addr2line prints the function on one line and FILE:LINE on the next, with "?" for what it does not know.
static void ask_addr2line(struct code_place place, struct symbol *symbol) {
    char program[32], offset[32], output[2 * sizeof(struct words)] = "";
    (void)snprintf(program, sizeof program, "/proc/%d/exe", (int)getpid());
    (void)snprintf(offset, sizeof offset, "%#zx", (size_t)place.offset);
    read_output((char *[]){"addr2line", "-f", "-e", *place.object ? (char *)place.object : program, offset, NULL},
                output, sizeof output);
    char *file = strchr(output, '\n'), *colon = file ? strrchr(file, ':') : NULL;
    if (!colon) return;
    *file++ = *colon = 0;
    if (*output != '?') symbol->function = words_of("'%s'", output);
    symbol->line = *file == '?' ? 0 : (int)strtol(colon + 1, NULL, 10);
    if (symbol->line) symbol->file = words_of("%s", file);
}

void find_users_code(uintptr_t instruction, struct symbol *symbol) {
    struct code_place place = first_outside_c_library(instruction);
    *symbol = (struct symbol){.function = words_of("the function at %p", (void *)instruction)};
    if (!place.object) return;
    symbol->function = words_of("%s+%#zx", *place.object ? place.object : "the program", (size_t)place.offset);
    ask_addr2line(place, symbol);
}
