// Numbers whose type is known by a code of heddle/impl/types.h.
#pragma once

#include <heddle/impl/types.h>

#define HIDDEN __attribute__((visibility("hidden")))

typedef unsigned __int128 wide_bits;

static inline int type_bytes(int type) { return type % 256; }
static inline int type_class(int type) { return type / 256; }
static inline int part_bytes(int type) { return type_bytes(type) / (type_class(type) == HD_IMPL_COMPLEX ? 2 : 1); }
static inline bool is_floating_type(int type) {
    return type_class(type) == HD_IMPL_REAL || type_class(type) == HD_IMPL_COMPLEX;
}

// A real or complex number, exactly.
HIDDEN long double _Complex hd_impl_read_floating(const void *value, int type);

// The bounds are sign-extended if the type is signed.
struct integer_range {
    bool is_empty;
    wide_bits least, greatest;
};

// The integers of one type that == finds equal to a value, given in the type that == compares in. There may be several,
// because a large integer is rounded when it is compared with a float.
HIDDEN struct integer_range hd_impl_equal_integers(int type, const void *value, int value_type);
