#include "check.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t device_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool holds_lock;

void lock_check_device(void) {
    pthread_mutex_lock(&device_lock);
    holds_lock = true;
}

void unlock_check_device(void) {
    holds_lock = false;
    pthread_mutex_unlock(&device_lock);
}

bool holds_check_device(void) { return holds_lock; }

void poison(void *p, size_t bytes) {
    const uint64_t word = POISON;
    char *at = p;
    for (; bytes >= sizeof word; at += sizeof word, bytes -= sizeof word) memcpy(at, &word, sizeof word);
    memcpy(at, &word, bytes);
}

struct words words_of(const char *format, ...) {
    struct words words;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

struct words count_of_bytes(size_t bytes) { return words_of("%zu byte%s", bytes, bytes == 1 ? "" : "s"); }

void *with_room(void *items, size_t count, size_t *capacity, size_t item_bytes) {
    if (count < *capacity) return items;
    void *grown = realloc(items, (2 * count + 16) * item_bytes);
    if (grown) *capacity = 2 * count + 16;
    return grown;
}
