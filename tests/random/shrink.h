// Cuts a failing program down, first by kernels, then by statements and expressions.
#pragma once

#include "tree.h"

void shrink(struct program *program, bool (*still_fails)(struct program *program, void *context), void *context);
