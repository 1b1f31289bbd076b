// Cuts a failing program down, one kernel, statement or expression at a time.
#pragma once

#include "tree.h"

void shrink(struct program *program, bool (*still_fails)(struct program *program, void *context), void *context);
