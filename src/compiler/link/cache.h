// Kernels' objects from earlier links, in the user's cache folder. A cache that cannot be used only costs time.
#pragma once

#include "settings.h"

struct cache {
    char *folder; // NULL if it is turned off
    char *build;  // a digest of hdcc, LLVM and the device libraries
    bool has_grown;
};

struct cache open_cache(const struct settings *settings);

// Gives whether it has written the object to `path`.
bool fetch_from_cache(const struct cache *cache, const char *fingerprint, const char *path);
void store_in_cache(struct cache *cache, const char *fingerprint, const char *path);

// Removes the entries that were used longest ago, if the cache is over its limit.
void close_cache(struct cache *cache);
