#include "driver.h"

#include <link.h>
#include <stdio.h>
#include <string.h>

#include "../../loader.h"
#include "../../process.h"

// The library is never closed.
void bind_driver(struct driver *driver, void *table) {
    loader *open_library = find_loader();
    if (!open_library) {
        fail(&driver->trouble, HD_ERROR_NO_DEVICE, "a program that is linked with -static cannot load the %s driver",
             driver->name);
        return;
    }
    // The program's own copy comes first, since two would know nothing of each other's memory and streams.
    const char *name = driver->library, *older = driver->older_library;
    void *library = older ? open_library(older, RTLD_NOW | RTLD_NOLOAD) : NULL;
    if (library) name = older;
    else library = open_library(name, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        fail(&driver->trouble, HD_ERROR_NO_DEVICE, "there is no %s driver (%s)", driver->name, dlerror());
        if (older) library = open_library(name = older, RTLD_NOW | RTLD_LOCAL);
        if (older && !library) append_to_problem(&driver->trouble, " (%s)", dlerror());
        if (!library) return;
    }
    for (const struct symbol *symbol = driver->symbols; symbol->name; symbol++) {
        void *function = dlsym(library, symbol->name);
        if (!function) {
            fail(&driver->trouble, HD_ERROR_NO_DEVICE, "the %s driver is too old, for %s lacks %s; update it",
                 driver->name, name, symbol->name);
            return;
        }
        memcpy((char *)table + symbol->offset, &function, sizeof function);
    }
    driver->is_bound = true;
}

void start_driver(struct driver *driver) {
    if (!driver->is_bound) return;
    driver_result result = driver->call.initialise(0);
    if (!result) result = driver->call.version(&driver->version);
    int has = driver->version, needs = driver->least_version;
    if (result)
        fail(&driver->trouble, HD_ERROR_NO_DEVICE, "the %s driver did not start: %s", driver->name,
             result_in_words(driver, result).text);
    else if (has < needs)
        fail(&driver->trouble, HD_ERROR_NO_DEVICE,
             "the %s driver is too old, for it is version %d.%d; update it to %d.%d or later", driver->name, has / 1000,
             has % 1000 / 10, needs / 1000, needs % 1000 / 10);
    else driver->is_started = true;
}

struct search {
    struct driver *driver;
    unsigned long long loads;
};

// The loader counts its loads, so the names are read only after a new one. A name may end in any version.
static int look_at_library(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    struct search *search = context;
    struct driver *driver = search->driver;
    search->loads = library->dlpi_adds;
    if (search->loads == driver->libraries_seen) return 1;
    const char *slash = strrchr(library->dlpi_name, '/');
    size_t stem = (size_t)(strrchr(driver->library, '.') - driver->library);
    if (strncmp(slash ? slash + 1 : library->dlpi_name, driver->library, stem) == 0) driver->is_in_process = true;
    return driver->is_in_process;
}

// The lock also keeps a fork from catching this thread inside the loader's own.
bool driver_is_in_process(struct driver *driver) {
    if (driver->is_in_process) return true;
    struct search search = {driver, 0};
    lock(LOCK_MEMORY);
    dl_iterate_phdr(look_at_library, &search);
    driver->libraries_seen = search.loads;
    unlock(LOCK_MEMORY);
    return driver->is_in_process;
}

static const struct known_result *look_up(const struct driver *driver, driver_result result) {
    for (const struct known_result *known = driver->known_results; known->cause; known++)
        if (known->result == result) return known;
    return NULL;
}

enum result_kind kind_of_result(const struct driver *driver, driver_result result) {
    const struct known_result *known = look_up(driver, result);
    return known ? known->kind : RESULT_REFUSED;
}

struct result_words result_in_words(const struct driver *driver, driver_result result) {
    const struct known_result *known = look_up(driver, result);
    const char *cause = known ? known->cause : "the driver refused", *name = NULL;
    struct result_words words;
    if (driver->call.result_name(result, &name) || !name)
        (void)snprintf(words.text, sizeof words.text, "%s (%s error %u)", cause, driver->name, result);
    else (void)snprintf(words.text, sizeof words.text, "%s (%s)", cause, name);
    return words;
}
