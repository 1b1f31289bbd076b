// What the decoders of instructions share. A decoder takes the modifiers that it knows, reads the operands in order,
// and emits operations. A modifier that is left over fails the load.
#pragma once

#include "load.h"

// Sets of types.
#define ONLY(type) (1u << (type))
enum {
    BITS = ONLY(B16) | ONLY(B32) | ONLY(B64),
    LONG_BITS = ONLY(B32) | ONLY(B64),
    SIGNED = ONLY(S16) | ONLY(S32) | ONLY(S64),
    NUMBERS = ONLY(U16) | ONLY(U32) | ONLY(U64) | SIGNED,
    WORDS = ONLY(U32) | ONLY(S32),
    LONG_NUMBERS = WORDS | ONLY(U64) | ONLY(S64),
    FLOATS = ONLY(F32) | ONLY(F64),
    HALVES = ONLY(F16) | ONLY(F16X2),
};

struct decoder {
    const char *name;
    void (*decode)(struct loader *loader, int variant);
    int variant;
};
#define DECODER(name) static void name(struct loader *loader, UNUSED int variant)

// Each ends with an empty row. Float decoders are tried first, for instructions that have a floating-point type.
extern const struct decoder integer_decoders[], bit_decoders[], float_decoders[], comparison_decoders[],
    conversion_decoders[], memory_decoders[], control_decoders[], meeting_decoders[];

bool take(struct loader *loader, const char *modifier);
// The position of the one taken in a list with spaces between, or -1.
int take_any(struct loader *loader, const char *list);
int take_one(struct loader *loader, const char *list);
enum type take_type(struct loader *loader, unsigned allowed);

// operands.c. Loads, stores and conversions may use registers wider than their type.
void next_operand(struct loader *loader);
uint32_t read_target(struct loader *loader, enum type type);
uint32_t read_wide_target(struct loader *loader, enum type type, unsigned *register_bytes);
uint32_t read_second_target(struct loader *loader); // "| p", or SLOT_NONE
uint32_t read_source(struct loader *loader, enum type type);
uint32_t read_wide_source(struct loader *loader, enum type type);
bool open_list(struct loader *loader, const char *bracket);
void close_list(struct loader *loader, const char *bracket);
// The register that the next token names, or NULL.
const struct symbol *peek_register(struct loader *loader, uint32_t *value);

struct operands {
    uint32_t d, a, b, c;
};
struct operands read_operands(struct loader *loader, enum type type, unsigned sources);

// floats.c. A rounding is a position in ROUNDINGS, and holds until it is ended.
#define ROUNDINGS "rn rz rm rp"
void begin_rounding(struct loader *loader, int rounding);
void end_rounding(struct loader *loader, int rounding);
uint32_t flush(struct loader *loader, uint32_t value, enum type type, bool wanted);
uint32_t saturate(struct loader *loader, uint32_t value, enum type type);
uint32_t to_f64(struct loader *loader, uint32_t value, enum type type);
uint32_t from_f64(struct loader *loader, uint32_t value, enum type type);
double half_value(uint64_t bits);
uint64_t half_bits(double value);

// bits.c
uint32_t part_of(struct loader *loader, uint32_t value, unsigned part, enum type type);
uint32_t join(struct loader *loader, uint32_t low, uint32_t high, unsigned low_bit_count);

// comparisons.c
uint32_t compare(struct loader *loader, unsigned relations, enum type type, uint32_t a, uint32_t b);
