// The exported functions behind the macros of the same names.
#include <heddle/impl/plain_functions.h>
