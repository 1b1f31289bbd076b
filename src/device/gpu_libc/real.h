// A file that includes this is compiled twice, for float with SINGLE set to 1 and for double with 0.
#pragma once

#include <float.h>

#ifndef SINGLE
#define SINGLE 0
#endif

#if SINGLE
typedef float real;
#define F(name) name##f
#define SUFFIX "f"
#define REAL(limit) FLT_##limit
#else
typedef double real;
#define F(name) name
#define SUFFIX ""
#define REAL(limit) DBL_##limit
#endif

// For rare paths, which would otherwise be copied to every call.
#define OUT_OF_LINE __attribute__((noinline, cold))
