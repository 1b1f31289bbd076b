// The instructions that several threads run together.
#include "decode.h"

static uint32_t meet(struct loader *loader, enum meeting kind, uint32_t a, uint32_t b) {
    take_one(loader, "sync");
    return compute_variant(loader, OP_MEET, kind, a, b, read_source(loader, B32));
}

HELPER(source_in_range) { return shuffle_source(variant, a, b) >= 0; }

DECODER(shuffle) {
    enum meeting kind = MEET_SHUFFLE_UP + take_one(loader, "up down bfly idx");
    uint32_t d = read_target(loader, take_type(loader, ONLY(B32))), p = read_second_target(loader);
    uint32_t a = read_source(loader, B32), b = read_source(loader, B32);
    uint32_t control = join(loader, b, read_source(loader, B32), 8);
    assign(loader, d, meet(loader, kind, a, control));
    if (p) assign(loader, p, compute_with(loader, source_in_range, kind, SLOT_LANE, control, 0));
}

DECODER(vote) {
    enum meeting kind = MEET_ALL + take_one(loader, "all any uni ballot");
    uint32_t d = read_target(loader, take_type(loader, kind == MEET_BALLOT ? ONLY(B32) : ONLY(PRED)));
    assign(loader, d, meet(loader, kind, read_source(loader, PRED), 0));
}

DECODER(match) {
    bool all = take_one(loader, "any all");
    enum type type = take_type(loader, LONG_BITS);
    uint32_t d = read_target(loader, B32), p = all ? read_second_target(loader) : SLOT_NONE;
    uint32_t lanes =
        meet(loader, (all ? MEET_MATCH_ALL_32 : MEET_MATCH_ANY_32) + (type == B64), read_source(loader, type), 0);
    if (p) assign(loader, p, compare(loader, GREATER, U32, lanes, literal(loader, 0)));
    assign(loader, d, lanes);
}

// Nothing promises that any other lane runs along with this one.
DECODER(active_mask) {
    require(loader, 62, 0, "activemask");
    uint32_t d = read_target(loader, take_type(loader, ONLY(B32)));
    assign(loader, d, compute(loader, OP_SHIFT_LEFT, literal(loader, 1), SLOT_LANE, 0));
}

static unsigned operands_left(const struct loader *loader) {
    unsigned count = 0;
    for (const struct token *token = loader->reader.at; *token->text && *token->text != ';'; token++)
        count += *token->text == ',';
    return count;
}

// The variant says whether it is bar, which is always aligned.
DECODER(barrier) {
    if (variant && take(loader, "warp")) {
        meet(loader, MEET_ONLY, 0, 0);
        return;
    }
    if (take(loader, "cta")) require(loader, 78, 0, ".cta");
    enum barrier_kind kind = take_one(loader, "sync arrive red");
    struct operation operation = {.code = OP_BARRIER};
    bool reduces = kind == BARRIER_COUNT;
    if (reduces) {
        kind += take_one(loader, "popc and or");
        operation.d = read_target(loader, take_type(loader, kind == BARRIER_COUNT ? ONLY(U32) : ONLY(PRED)));
    }
    operation.variant = kind | (variant || take(loader, "aligned") ? BARRIER_ALIGNED : 0);
    operation.a = read_source(loader, U32);
    operation.b = operands_left(loader) > reduces ? read_source(loader, U32) : literal(loader, 0);
    if (reduces) operation.c = read_source(loader, PRED);
    emit(loader, operation);
}

const struct decoder meeting_decoders[] = {
    {"shfl", shuffle, 0},
    {"vote", vote, 0},
    {"match", match, 0},
    {"activemask", active_mask, 0},
    {"bar", barrier, true},
    {"barrier", barrier, false},
    {0},
};
