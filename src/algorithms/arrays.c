// The library's copy of the functions that HEDDLE_SERIAL takes from the headers.
#include <heddle/impl/array_copies.h>
