#include "entries.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A program may make up a name for every step that it takes.
enum { MOST_OF_A_KIND = 10000, MOST_NAME_BYTES = 1000, BUCKETS = 4096 };

static struct entry *buckets[BUCKETS];

static struct {
    struct entry *first, *last, others;
    int count;
} kinds[ENTRY_KIND_COUNT];

// FNV-1a.
static uint64_t mix(uint64_t hash, uint64_t value) { return (hash ^ value) * 0x100000001b3; }

// A line tells places apart well enough, and a file's name is long.
static struct entry **bucket_of(struct entry_key key) {
    uint64_t hash = mix(mix(0xcbf29ce484222325, (uint64_t)key.place.line), (uintptr_t)key.outer);
    for (size_t k = 0; key.name[k] && k < MOST_NAME_BYTES; k++) hash = mix(hash, (unsigned char)key.name[k]);
    return &buckets[(hash ^ hash >> 32) % BUCKETS];
}

static bool are_equal(struct entry_key a, struct entry_key b) {
    return a.kind == b.kind && a.device == b.device && a.outer == b.outer && a.place.line == b.place.line &&
           strncmp(a.name, b.name, MOST_NAME_BYTES) == 0 && strcmp(a.place.file, b.place.file) == 0;
}

static struct entry *append(struct entry *entry) {
    enum entry_kind kind = entry->key.kind;
    if (kinds[kind].last) kinds[kind].last->next = entry;
    else kinds[kind].first = entry;
    kinds[kind].count++;
    return kinds[kind].last = entry;
}

static struct entry *new_entry(struct entry_key key) {
    size_t name_bytes = strnlen(key.name, MOST_NAME_BYTES) + 1, file_bytes = strlen(key.place.file) + 1;
    size_t label_bytes = name_bytes + file_bytes + sizeof " (:-2147483648)";
    struct entry *entry = calloc(1, sizeof *entry + name_bytes + file_bytes + label_bytes);
    if (!entry) return NULL;
    char *name = (char *)(entry + 1), *file = name + name_bytes, *label = file + file_bytes;
    entry->key = key;
    entry->key.name = memcpy(name, key.name, name_bytes - 1);
    entry->key.place.file = memcpy(file, key.place.file, file_bytes);
    (void)snprintf(label, label_bytes, "%.*s (%s:%d)", MOST_NAME_BYTES, key.name, key.place.file, key.place.line);
    entry->label = *file ? label : name;
    return entry;
}

static struct entry *others_of(enum entry_kind kind) {
    struct entry *others = &kinds[kind].others;
    if (others->label) return others;
    *others = (struct entry){.key = {.kind = kind, .name = "(others)", .place = NOWHERE}, .label = "(others)"};
    return append(others);
}

struct entry *find_entry(struct entry_key key) {
    if (!key.name) key.name = "(no name)";
    if (!key.place.file) key.place = NOWHERE;
    struct entry **bucket = bucket_of(key), *entry;
    for (entry = *bucket; entry; entry = entry->next_in_bucket)
        if (are_equal(entry->key, key)) return entry;
    if (kinds[key.kind].count >= MOST_OF_A_KIND || !(entry = new_entry(key))) return others_of(key.kind);
    entry->next_in_bucket = *bucket;
    return *bucket = append(entry);
}

struct entry *first_entry(enum entry_kind kind) { return kinds[kind].first; }

bool any_entry_has_calls(void) {
    for (int kind = 0; kind < ENTRY_KIND_COUNT; kind++)
        for (const struct entry *entry = kinds[kind].first; entry; entry = entry->next)
            if (entry->calls) return true;
    return false;
}

void clear_entries(void) {
    for (int kind = 0; kind < ENTRY_KIND_COUNT; kind++)
        for (struct entry *entry = kinds[kind].first; entry; entry = entry->next) {
            entry->calls = entry->bytes = 0;
            entry->device_time = entry->host_time = 0;
        }
}
