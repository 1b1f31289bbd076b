// A back end is opened when first needed, so a program on the CPU never pays for starting a GPU's driver.
#include "devices.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "modules.h"
#include "pool.h"
#include "process.h"
#include "profile/profile.h"
#include "queues.h"
#include "ranks.h"
#include "settings.h"

struct opening {
    bool tried;
    int device_count;
    struct problem problem; // why there is no device
};

static struct opening openings[MAX_BACKENDS];
static _Atomic(hd_device *) open_devices, chosen, host;

hd_device *first_open_device(void) { return open_devices; }

static bool adopt(hd_device *device, int backend, struct opening *opening) {
    device->properties.backend = backend_table[backend].name;
    device->properties.index = opening->device_count;
    device->pool = new_pool(device);
    if (!device->pool || !add_default_queue(device))
        return fail(&opening->problem, HD_ERROR_OUT_OF_MEMORY, "out of host memory");
    device->next = open_devices;
    open_devices = device;
    opening->device_count++;
    return true;
}

// What it gives never changes afterwards.
static const struct opening *open_backend(int backend) {
    const struct backend_entry *entry = &backend_table[backend];
    struct opening *opening = &openings[backend];
    if (entry->backend && entry->backend->start) entry->backend->start();
    lock(LOCK_STATE);
    if (!opening->tried) {
        opening->tried = true;
        hd_device *device = NULL;
        if (entry->backend) device = entry->backend->open(&opening->problem);
        else fail(&opening->problem, HD_ERROR_NO_DEVICE, "this build of Heddle has no %s back end", entry->name);
        for (hd_device *next; device; device = next) {
            next = device->next;
            if (!adopt(device, backend, opening)) break;
        }
    }
    unlock(LOCK_STATE);
    return opening;
}

hd_device *device_of(int backend, int index) {
    open_backend(backend);
    for (hd_device *device = open_devices; device; device = device->next)
        if (device->properties.backend == backend_table[backend].name && device->properties.index == index)
            return device;
    return NULL;
}

// Splits "cuda:1" into its back end and index.
static bool parse_device_name(struct word name, int *backend, int *index) {
    char *colon = strchr(name.text, ':');
    *index = 0;
    if (colon) {
        *colon = 0;
        if (!parse_count(colon + 1, INT_MAX, index)) return false;
    }
    for (*backend = 0; backend_table[*backend].name; ++*backend)
        if (strcmp(backend_table[*backend].name, name.text) == 0) return true;
    return false;
}

static void refuse_unknown_name(struct word name, struct problem *problem) {
    char known[256] = "";
    for (int backend = 0; backend_table[backend].name; backend++) {
        size_t used = strlen(known);
        (void)snprintf(known + used, sizeof known - used, "%s, ", backend_table[backend].name);
    }
    fail(problem, HD_ERROR_INVALID, "HEDDLE_DEVICE is '%s'; the known values are %sor one of them with :NUMBER",
         name.text, known);
}

// Checks the settings on the way, so that a wrong one is an error whichever call comes first.
hd_device *host_device(struct problem *problem) {
    if (host) return host;
    struct word name = read_setting("HEDDLE_DEVICE");
    int backend, index;
    if (*name.text && !parse_device_name(name, &backend, &index)) {
        refuse_unknown_name(name, problem);
        return NULL;
    }
    if (!start_profile(problem)) return NULL;
    hd_device *device = device_of(HOST_BACKEND, 0);
    if (device) host = device;
    else *problem = openings[HOST_BACKEND].problem;
    return device;
}

enum { FIT_BY_KIND = 1, FIT_BY_CODE = 2, FIT_AS_DEFAULT = FIT_BY_KIND | FIT_BY_CODE };

static int fitness_of(const hd_device *device) {
    return (device->must_be_named ? 0 : FIT_BY_KIND) |
           (program_has_code_for(device->properties.backend, device) ? FIT_BY_CODE : 0);
}

// The ranks on a node take the back end's fittest devices in turn.
static hd_device *device_for_rank(int backend) {
    hd_device *device;
    int best = 0, count = 0;
    for (int index = 0; (device = device_of(backend, index)); index++) {
        int fitness = fitness_of(device);
        if (fitness > best) best = fitness, count = 0;
        count += fitness == best;
    }
    int turn = count ? read_rank().local_number % count : 0;
    for (int index = 0; (device = device_of(backend, index)); index++)
        if (fitness_of(device) >= best && !turn--) return device;
    return NULL;
}

static hd_device *best_device(void) {
    for (int backend = 0; backend_table[backend].name; backend++) {
        const struct backend_entry *entry = &backend_table[backend];
        bool is_wanted = entry->automatic && program_has_code_for(entry->name, NULL);
        hd_device *device = is_wanted ? device_for_rank(backend) : NULL;
        if (device && fitness_of(device) == FIT_AS_DEFAULT) return device;
    }
    return host;
}

static hd_device *named_device(struct word name, struct problem *problem) {
    int backend, index;
    if (!parse_device_name(name, &backend, &index)) {
        refuse_unknown_name(name, problem);
        return NULL;
    }
    hd_device *device = strchr(name.text, ':') ? device_of(backend, index) : device_for_rank(backend);
    if (device) return device;
    const struct opening *opening = &openings[backend];
    if (opening->device_count)
        fail(problem, HD_ERROR_NO_DEVICE, "HEDDLE_DEVICE is '%s', but the last such device is %s:%d", name.text,
             backend_table[backend].name, opening->device_count - 1);
    else fail(problem, opening->problem.status, "HEDDLE_DEVICE is '%s', but %s", name.text, opening->problem.message);
    return NULL;
}

hd_device *chosen_device(struct problem *problem) {
    if (chosen) return chosen;
    if (!host_device(problem)) return NULL;
    struct word name = read_setting("HEDDLE_DEVICE");
    hd_device *device = *name.text ? named_device(name, problem) : best_device();
    hd_device *earlier = NULL;
    return atomic_compare_exchange_strong(&chosen, &earlier, device) ? device : earlier;
}

static bool settings_are_right(void) {
    struct problem problem;
    if (host_device(&problem)) return true;
    report(&problem, NOWHERE);
    return false;
}

int hd_device_count(void) {
    if (!settings_are_right()) return 0;
    int count = 0;
    for (int backend = 0; backend_table[backend].name; backend++) count += open_backend(backend)->device_count;
    return count;
}

hd_device *hd_device_at(int k) {
    if (!settings_are_right()) return NULL;
    for (int backend = 0; k >= 0 && backend_table[backend].name; backend++) {
        int count = open_backend(backend)->device_count;
        if (k < count) return device_of(backend, k);
        k -= count;
    }
    return NULL;
}

hd_device *hd_device_find(const char *name) {
    int backend, index;
    if (!settings_are_right() || !name || !parse_device_name(make_word(name), &backend, &index)) return NULL;
    return device_of(backend, index);
}

const char *hd_backend_at(int k) {
    for (int backend = 0; backend_table[backend].name; backend++)
        if (backend == k) return backend_table[backend].name;
    return NULL;
}

const char *hd_backend_unavailable(int k) {
    if (!hd_backend_at(k)) return NULL;
    const struct opening *opening = open_backend(k);
    return opening->device_count ? NULL : opening->problem.message;
}
