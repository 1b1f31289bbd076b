// Devices, streams and events. All work is done when it is submitted.
#include <stdlib.h>
#include <string.h>

#include "stand_in.h"

#define VALUE(field, name, value) .field = (value),
static const struct driver_constants constants = {HIP_CONSTANTS(VALUE)};

struct driver_stream {
    int device;
};

struct driver_event {
    int device;
    gint64 microseconds;
};

static _Thread_local int current;
static GMutex mutex;
static GSList *streams;

static char **names(void) {
    static char **list;
    const char *setting = getenv("HEDDLE_STAND_IN_CHIPS");
    if (g_once_init_enter(&list)) g_once_init_leave(&list, g_strsplit(setting ? setting : "gfx90a", ",", -1));
    return list;
}

static bool exists(int device) { return device >= 0 && device < (int)g_strv_length(names()); }

int current_device(void) { return current; }

const char *chip_of(int device) {
    g_autofree char *chip = g_strndup(names()[device], strcspn(names()[device], ":"));
    return g_intern_string(chip);
}

int device_of_stream(struct driver_stream *stream) {
    if ((uintptr_t)stream <= constants.per_thread_stream) return current;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    return g_slist_find(streams, stream) ? stream->device : -1;
}

driver_result hipInit(unsigned flags) {
    BEGIN("%u", flags);
    return exists(0) ? 0 : NO_DEVICE;
}

driver_result hipDriverGetVersion(int *version) {
    BEGIN("%s", "");
    const char *setting = getenv("HEDDLE_STAND_IN_VERSION");
    *version = setting ? (int)strtol(setting, NULL, 10) : 60342134;
    return 0;
}

driver_result hipGetDeviceCount(int *count) {
    BEGIN("%s", "");
    *count = (int)g_strv_length(names());
    return 0;
}

driver_result hipDeviceGet(int *device, int ordinal) {
    BEGIN("%d", ordinal);
    *device = ordinal;
    return exists(ordinal) ? 0 : INVALID_DEVICE;
}

driver_result hipDeviceGetName(char *name, int room, int device) {
    BEGIN("%d", device);
    g_snprintf(name, (gulong)room, "Stand-in for %s", chip_of(device));
    return 0;
}

driver_result hipDeviceTotalMem(size_t *bytes, int device) {
    BEGIN("%d", device);
    *bytes = 8UL << 30;
    return 0;
}

driver_result hipDeviceGetAttribute(int *value, unsigned attribute, int device) {
    BEGIN("%u, %d", attribute, device);
    const __typeof__(constants.device) *is = &constants.device;
    bool is_wide = g_str_has_prefix(chip_of(device), "gfx9");
    const struct {
        unsigned attribute;
        int value;
    } answers[] = {{is->warp_size, is_wide ? 64 : 32},
                   {is->major, is_wide ? 9 : 11},
                   {is->minor, 0},
                   {is->max_block_threads, MOST_THREADS},
                   {is->max_block_z, MOST_THREADS},
                   {is->max_grid_x, INT32_MAX},
                   {is->max_grid_y, 1 << 16},
                   {is->max_grid_z, 1 << 16},
                   {is->multiprocessors, 4},
                   {is->plain_shared_bytes, SHARED_BYTES},
                   {is->concurrent_managed_access, is_wide}};
    for (size_t k = 0; k < G_N_ELEMENTS(answers); k++)
        if (answers[k].attribute == attribute) return *value = answers[k].value, 0;
    return INVALID_VALUE;
}

driver_result hipGetDevicePropertiesR0600(struct hip_properties *properties, int device) {
    BEGIN("%d", device);
    memset(properties, 0x7b, sizeof *properties);
    g_strlcpy(properties->gcnArchName, names()[device], sizeof properties->gcnArchName);
    return 0;
}

driver_result hipGetDevice(int *device) {
    BEGIN("%s", "");
    *device = current;
    return 0;
}

driver_result hipSetDevice(int device) {
    BEGIN("%d", device);
    if (!exists(device)) return INVALID_DEVICE;
    current = device;
    return 0;
}

driver_result hipDeviceSynchronize(void) { return record_call(__func__, "on %d", current); }

driver_result hipStreamCreateWithFlags(struct driver_stream **stream, unsigned flags) {
    BEGIN("%u, on %d", flags, current);
    *stream = g_memdup2(&(struct driver_stream){current}, sizeof **stream);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    streams = g_slist_prepend(streams, *stream);
    return 0;
}

int hipGetStreamDeviceId(struct driver_stream *stream) {
    if ((uintptr_t)stream == HIP_LEGACY_STREAM) condemn("AMD's runtime follows hipStreamLegacy as a pointer here");
    return record_call(__func__, "%s", "") ? -1 : device_of_stream(stream);
}

static driver_result use_stream(const char *function, struct driver_stream *stream) {
    driver_result result = record_call(function, "on %d", device_of_stream(stream));
    return result || device_of_stream(stream) >= 0 ? result : INVALID_HANDLE;
}

driver_result hipStreamDestroy(struct driver_stream *stream) {
    driver_result result =
        (uintptr_t)stream > constants.per_thread_stream ? use_stream(__func__, stream) : INVALID_HANDLE;
    if (result) return result;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    streams = g_slist_remove(streams, stream);
    g_free(stream);
    return 0;
}

driver_result hipStreamQuery(struct driver_stream *stream) { return use_stream(__func__, stream); }
driver_result hipStreamSynchronize(struct driver_stream *stream) { return use_stream(__func__, stream); }

driver_result hipStreamWaitEvent(struct driver_stream *stream, struct driver_event *event, unsigned flags) {
    return event && !flags ? use_stream(__func__, stream) : INVALID_VALUE;
}

driver_result hipEventCreateWithFlags(struct driver_event **event, unsigned flags) {
    BEGIN("%u, on %d", flags, current);
    *event = g_memdup2(&(struct driver_event){current, 0}, sizeof **event);
    return 0;
}

driver_result hipEventDestroy(struct driver_event *event) {
    BEGIN("on %d", event->device);
    g_free(event);
    return 0;
}

driver_result hipEventRecord(struct driver_event *event, struct driver_stream *stream) {
    BEGIN("on %d", event->device);
    event->microseconds = g_get_monotonic_time();
    return device_of_stream(stream) == event->device ? 0 : INVALID_HANDLE;
}

driver_result hipEventQuery(struct driver_event *event) { return record_call(__func__, "on %d", event->device); }
driver_result hipEventSynchronize(struct driver_event *event) { return record_call(__func__, "on %d", event->device); }

driver_result hipEventElapsedTime(float *time, struct driver_event *start, struct driver_event *end) {
    BEGIN("on %d", start->device);
    *time = (float)(end->microseconds - start->microseconds) / 1000;
    return 0;
}
