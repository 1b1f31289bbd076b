// Scratch memory that a thread keeps from launch to launch.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct buffer {
    char *start; // aligned to a page
    size_t bytes;
};

// Makes room for `bytes`, without keeping the contents. On failure the buffer is empty.
bool reserve_buffer(struct buffer *buffer, size_t bytes);

void release_buffer(struct buffer *buffer);
