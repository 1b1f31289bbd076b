// Handles are numbers that are never used twice, so one that is stale or of the wrong kind is always refused.
#pragma once

#include "context.h"

enum handle_kind { STREAM_HANDLE, EVENT_HANDLE, MODULE_HANDLE, FUNCTION_HANDLE };

// `release`, unless NULL, gets the object when the handle is closed.
void *open_handle(enum handle_kind kind, struct context *context, void *object, GDestroyNotify release);

// Gives NULL for a bad handle.
void *object_of(enum handle_kind kind, const void *handle);

void close_handle(const void *handle);
void close_handles_of(const struct context *context);
