// Modules and launches. A code object is recognised by its bytes, and what runs is the twin that ../twins.sh has made.
#include <dlfcn.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "stand_in.h"

enum { ARGUMENT_BYTES = 4096, ARGUMENT_ALIGNMENT = 16 };

// As in a line of NAME.kernels.
enum { LANES, OWN_SHARED_BYTES, THREADS, FIRST_ARGUMENT };
enum { OFFSET, BYTES, IS_POINTER, ARGUMENT_FIELDS };

struct driver_function {
    int device;
    void (*kernel)(const void *, const void *);
    unsigned facts[FIRST_ARGUMENT + 2 * ARGUMENT_FIELDS], argument_count;
};

struct driver_module {
    GHashTable *functions;
};

static GMutex running;

// Its path, less the suffix.
static char *find_saved(const Elf64_Ehdr *image) {
    size_t bytes = image->e_shoff + (size_t)image->e_shnum * image->e_shentsize;
    const char *setting = getenv("HEDDLE_STAND_IN_CODE");
    g_auto(GStrv) folders = g_strsplit(setting ? setting : ".", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autoptr(GDir) files = g_dir_open(*folder, 0, NULL);
        for (const char *name; files && (name = g_dir_read_name(files));) {
            g_autofree char *path = g_build_filename(*folder, name, NULL), *saved = NULL;
            gsize length;
            if (g_str_has_suffix(name, ".hsaco") && g_file_get_contents(path, &saved, &length, NULL) &&
                length == bytes && memcmp(saved, image, bytes) == 0)
                return g_strndup(path, strlen(path) - strlen(".hsaco"));
        }
    }
    condemn("no saved code object is the one that was loaded");
}

static void add_function(struct driver_module *module, void *twin, const char *line) {
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    struct driver_function function = {current_device(), (void (*)(const void *, const void *))dlsym(twin, words[0]),
                                       .argument_count = (g_strv_length(words) - 1 - FIRST_ARGUMENT) / ARGUMENT_FIELDS};
    if (!function.kernel || function.argument_count > 2) condemn("this is no kernel of Heddle's: %s", line);
    for (unsigned k = 0; words[k + 1]; k++) function.facts[k] = (unsigned)strtoul(words[k + 1], NULL, 10);
    g_hash_table_insert(module->functions, g_strdup(words[0]), g_memdup2(&function, sizeof function));
}

driver_result hipModuleLoadData(struct driver_module **module, const void *image) {
    g_autofree char *stem = find_saved(image), *text = NULL;
    const char *chip = strrchr(stem, '.') + 1;
    BEGIN("%s, on %d", chip, current_device());
    if (strcmp(chip, chip_of(current_device())) != 0) return NO_BINARY;
    g_autofree char *library = g_strconcat(stem, ".so", NULL), *table = g_strconcat(stem, ".kernels", NULL);
    void *twin = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    if (!twin || !g_file_get_contents(table, &text, NULL, NULL)) condemn("%s has no twin: %s", stem, dlerror());
    *module = g_new(struct driver_module, 1);
    (*module)->functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    for (char **line = lines; *line; line++) add_function(*module, twin, *line);
    return 0;
}

driver_result hipModuleUnload(struct driver_module *module) {
    BEGIN("%s", "");
    g_hash_table_unref(module->functions);
    g_free(module);
    return 0;
}

driver_result hipModuleGetFunction(struct driver_function **function, struct driver_module *module, const char *name) {
    BEGIN("%s", name);
    *function = g_hash_table_lookup(module->functions, name);
    return *function ? 0 : NOT_FOUND;
}

driver_result hipFuncGetAttribute(int *value, unsigned attribute, struct driver_function *function) {
    BEGIN("%u", attribute);
    *value = attribute ? 0 : (int)function->facts[THREADS];
    return 0;
}

// Only as many bytes as the metadata says reach the kernel, at the offsets that it says.
static void pass_arguments(const struct driver_function *function, void **parameters, char *segment,
                           struct dispatch *dispatch) {
    memset(segment, 0x7b, ARGUMENT_BYTES);
    for (unsigned k = 0; k < function->argument_count; k++) {
        const unsigned *argument = &function->facts[FIRST_ARGUMENT + k * ARGUMENT_FIELDS];
        char *place = memcpy(segment + argument[OFFSET], parameters[k], argument[BYTES]);
        dispatch->arguments[k] = argument[IS_POINTER] ? *(void **)place : place;
    }
}

driver_result hipModuleLaunchKernel(struct driver_function *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                    unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                                    struct driver_stream *stream, void **parameters, void **extra) {
    BEGIN("%ux%ux%u, %ux%ux%u, %u, on %d", grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes,
          device_of_stream(stream));
    struct dispatch dispatch = {function->kernel,
                                {0},
                                {grid_x, grid_y, grid_z},
                                {block_x, block_y, block_z},
                                function->facts[LANES],
                                shared_bytes,
                                g_str_has_prefix(chip_of(function->device), "gfx11")};
    if (device_of_stream(stream) != function->device) return INVALID_DEVICE;
    if (extra || !parameters || shared_bytes + function->facts[OWN_SHARED_BYTES] > SHARED_BYTES) return INVALID_VALUE;
    if (block_x * block_y * block_z > function->facts[THREADS]) return LAUNCH_FAILURE;
    for (int axis = 0; axis < 3; axis++)
        if ((uint64_t)dispatch.grid[axis] * dispatch.block[axis] - 1 >= UINT32_MAX) return INVALID_CONFIGURATION;
    _Alignas(ARGUMENT_ALIGNMENT) char segment[ARGUMENT_BYTES];
    pass_arguments(function, parameters, segment, &dispatch);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&running);
    if (!getenv("HEDDLE_STAND_IN_IDLE")) run_dispatch(&dispatch);
    return 0;
}
