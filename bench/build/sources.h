// The files that are compiled. Each writer appends one of the given size.
#pragma once

#include <glib.h>

typedef void writer(GString *text, int size);

// `size` kernels, a multiple of ten.
writer write_heddle_kernels, write_cuda_kernels;

// These define `void run(struct data)`, which gives the same bits on every device and in serial mode.
writer write_plain_functions; // so many functions of ten lines, and no kernel
writer write_straight_lines;  // one kernel
writer write_chain;           // one kernel, with calls so deep
writer write_tree;            // the same, but each function calls the next twice

// A program of two files: STEPS kernels, and a function for each to call. Only the first function depends on `size`.
enum { STEPS = 20 };
writer write_callers, write_steps;
