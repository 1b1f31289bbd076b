// How each value of a thread's function varies across the lanes of a vector, and where lanes part ways.
#pragma once

#include "kernel/regions.h"
#include "targets/cpu/lanes.h"

enum shape_kind { SHAPE_UNKNOWN, SHAPE_AFFINE, SHAPE_VARYING };

// In the lanes that are running, an affine value is base + stride * lane, wrapping as its type does.
struct shape {
    enum shape_kind kind;
    int64_t stride;
    unsigned zeros;  // how many low bits of the base are known to be 0
    bool is_grouped; // each group of lanes has a base of its own
    bool is_guarded; // it is affine only if a test at run time passes, such as that an index did not wrap
};

typedef struct shapes {
    struct lanes lanes;
    Regions *regions;
    GHashTable *by_value;
} Shapes;

Shapes *shapes_new(LLVMValueRef function, struct lanes lanes);
void shapes_free(Shapes *shapes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shapes, shapes_free)

struct shape shape_of(const Shapes *shapes, LLVMValueRef value);

static inline bool shape_is_exact(struct shape shape) { return shape.kind == SHAPE_AFFINE && !shape.is_guarded; }
static inline bool shape_is_uniform(struct shape shape) {
    return shape_is_exact(shape) && !shape.stride && !shape.is_grouped;
}
static inline bool is_uniform(const Shapes *shapes, LLVMValueRef value) {
    return shape_is_uniform(shape_of(shapes, value));
}

// The lanes that share a base.
static inline unsigned shape_span(const Shapes *shapes, struct shape shape) {
    return shape.is_grouped ? shapes->lanes.group : shapes->lanes.width;
}

// The weakest shape that says no more than either.
struct shape shape_meet(struct shape a, struct shape b);

// Whether different lanes may need different operands of this phi at once.
bool phi_blends(const Shapes *shapes, LLVMValueRef phi);
