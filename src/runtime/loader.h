// Loading other libraries.
#pragma once

#include <dlfcn.h>

typedef __typeof__(dlopen) loader;

// Gives dlopen, or NULL in a program that is linked with -static. Naming it would draw a warning from every such link.
static inline loader *find_loader(void) { return (loader *)dlsym(RTLD_DEFAULT, "dlopen"); }
