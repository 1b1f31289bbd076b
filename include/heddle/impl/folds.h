// Reductions and scans of one type. Included once for each, with HD_IMPL_T and HD_IMPL_SUFFIX defined.
#ifdef HD_IMPL_T
#define HD_IMPL_TYPED(name) HD_IMPL_JOIN(hd_impl_##name##_, HD_IMPL_SUFFIX)
#define HD_IMPL_APPLY(a, b) HD_IMPL_TYPED(apply)(operation, kind == HD_IMPL_SIGNED, a, b)
// Only -0.0 leaves every sum unchanged.
#define HD_IMPL_NEUTRAL (operation == HD_IMPL_ADD ? -identity : identity)

HD_IMPL_INLINE HD_IMPL_T HD_IMPL_TYPED(of_lane)(HD_IMPL_T value, unsigned lane) {
    hd_impl_shuffle_bytes(&value, sizeof value, _Alignof(HD_IMPL_T), lane);
    return value;
}

// A reduction folds each upper half onto its lower half, widest first. A scan gives each upper half the total of its
// lower half, narrowest first.
HD_IMPL_INLINE HD_IMPL_T HD_IMPL_TYPED(fold_all_lanes)(bool scans, int operation, int kind, HD_IMPL_T value,
                                                       unsigned width) {
    unsigned lane = (unsigned)hd_impl_lane(), steps = (unsigned)__builtin_ctz(width);
    for (unsigned step = 0; step < steps; step++) {
        unsigned half = scans ? 1U << step : width >> (step + 1);
        HD_IMPL_T other = HD_IMPL_TYPED(of_lane)(value, scans ? (lane | (half - 1)) & ~half : lane ^ half);
        HD_IMPL_T both = HD_IMPL_APPLY(other, value);
        value = !scans || lane & half ? both : value;
    }
    return value;
}

// The same steps, with the last of the lanes that take part standing in for those whose result is wanted.
HD_IMPL_INLINE HD_IMPL_T HD_IMPL_TYPED(fold_some_lanes)(bool scans, int operation, int kind, HD_IMPL_T value,
                                                        unsigned width, hd_mask lanes) {
    unsigned lane = (unsigned)hd_impl_lane(), half = scans ? 1 : width / 2;
    hd_mask folded = 1; // the lanes whose values lane 0 has by now, and in a scan those of the half before
#pragma clang loop unroll(disable)
    for (unsigned steps = (unsigned)__builtin_ctz(width); steps; steps--) {
        unsigned first = (lane ^ half) & (scans ? ~(half - 1) : ~(width - 2 * half));
        hd_mask others = hd_impl_lanes_from(lanes, first, folded);
        HD_IMPL_T other = HD_IMPL_TYPED(of_lane)(value, first + hd_impl_last_lane(others));
        HD_IMPL_T both = HD_IMPL_APPLY(other, value);
        value = others && (!scans || lane & half) ? both : value;
        folded |= folded << half;
        half = scans ? half * 2 : half / 2;
    }
    return value;
}

// The same result from the target, whoever takes part.
HD_IMPL_INLINE HD_IMPL_T HD_IMPL_TYPED(fold_by_target)(bool scans, int operation, int kind, HD_IMPL_T value,
                                                       HD_IMPL_T identity, unsigned width) {
    union {
        uint64_t word;
        HD_IMPL_T number;
    } own = {0}, neutral = {0};
    own.number = value, neutral.number = HD_IMPL_NEUTRAL;
    own.word = hd_impl_fold_word(own.word, neutral.word, sizeof value, operation, kind, scans, width);
    return own.number;
}

// `total` is, in the last lane of a segment, the result for all of it.
HD_IMPL_INLINE HD_IMPL_T HD_IMPL_TYPED(fold_lanes)(int result, int operation, int kind, HD_IMPL_T value,
                                                   HD_IMPL_T identity, unsigned width, hd_mask lanes,
                                                   HD_IMPL_T *total) {
    bool scans = result != HD_IMPL_TOTAL, subtracts = operation == HD_IMPL_ADD && kind < HD_IMPL_REAL;
    bool shifts = result == HD_IMPL_EXCLUSIVE && !subtracts;
    unsigned lane = (unsigned)hd_impl_lane(), place = lane & (width - 1);
    HD_IMPL_T before = identity;
    bool is_first = true;
    bool by_target = sizeof value <= sizeof(uint64_t) && kind <= HD_IMPL_REAL && hd_impl_folds_words();
    if (by_target) *total = HD_IMPL_TYPED(fold_by_target)(scans, operation, kind, value, identity, width);
    if (__builtin_expect(lanes == hd_impl_lanes_below((unsigned)hd_impl_warp_size()), true)) {
        if (!by_target) *total = HD_IMPL_TYPED(fold_all_lanes)(scans, operation, kind, value, width);
        if (shifts) before = HD_IMPL_TYPED(of_lane)(*total, place ? lane - 1 : lane), is_first = !place;
    } else {
        if (!by_target) *total = HD_IMPL_TYPED(fold_some_lanes)(scans, operation, kind, value, width, lanes);
        hd_mask earlier = hd_impl_lanes_from(lanes, lane - place, ((hd_mask)1 << place) - 1);
        if (shifts)
            before = HD_IMPL_TYPED(of_lane)(*total, lane - place + hd_impl_last_lane(earlier)), is_first = !earlier;
    }
    if (result != HD_IMPL_EXCLUSIVE) return *total;
    return subtracts ? *total - value : is_first ? identity : before;
}

HD_IMPL_INLINE HD_IMPL_T HD_IMPL_TYPED(fold_warp)(int result, int operation, int kind, HD_IMPL_T value,
                                                  HD_IMPL_T identity, unsigned width) {
    HD_IMPL_T total;
    return HD_IMPL_TYPED(fold_lanes)(result, operation, kind, value, identity, width, hd_impl_present_lanes(), &total);
}

// The warps of a group add their totals to its cell in turn, and the tally has a bit for each cell that holds a value.
// Then every thread combines the cells that it needs, from the first on.
HD_IMPL_INLINE HD_IMPL_T HD_IMPL_TYPED(fold_block)(int result, int operation, int kind, HD_IMPL_T value,
                                                   HD_IMPL_T identity, unsigned width) {
    typedef HD_IMPL_T __attribute__((may_alias)) cell;
    cell *cells = (cell *)(void *)hd_impl_cells();
    hd_mask lanes = hd_impl_present_lanes();
    bool speaks = hd_impl_speaks(lanes), has_tally = !hd_impl_all_arrive() || width < HD_IMPL_GROUP;
    if (has_tally) hd_impl_clear_tally(speaks);
    HD_IMPL_T total, neutral = HD_IMPL_NEUTRAL, in_group = neutral, sum = neutral;
    value = HD_IMPL_TYPED(fold_lanes)(result, operation, kind, value, identity, width, lanes, &total);
    unsigned turns = width < HD_IMPL_GROUP ? HD_IMPL_GROUP / width : 1, warp = (unsigned)hd_impl_warp_idx();
    unsigned group = warp / turns, groups = (hd_impl_block_threads() - 1) / (turns * width) + 1;
#pragma clang loop unroll(disable)
    for (unsigned turn = 0; turn < turns; turn++) {
        if (speaks && warp % turns == turn) {
            uint32_t filled = has_tally ? __atomic_fetch_or(hd_impl_tally(), 1U << group, __ATOMIC_RELAXED) : 0;
            if (turns > 1 && filled >> group & 1) in_group = cells[group], total = HD_IMPL_APPLY(in_group, total);
            cells[group] = total;
        }
        hd_impl_barrier();
    }
    uint32_t present = has_tally ? *hd_impl_tally() : UINT32_MAX;
    for (unsigned k = 0; k < groups; k++) {
        if (!(present >> k & 1)) continue;
        HD_IMPL_T more = HD_IMPL_APPLY(sum, cells[k]);
        sum = result == HD_IMPL_TOTAL || k < group ? more : sum;
    }
    hd_impl_barrier();
    if (result == HD_IMPL_TOTAL) return sum;
    if (turns > 1) sum = HD_IMPL_APPLY(sum, HD_IMPL_TYPED(of_lane)(in_group, hd_impl_last_lane(lanes)));
    return HD_IMPL_APPLY(sum, value);
}

#undef HD_IMPL_NEUTRAL
#undef HD_IMPL_APPLY
#undef HD_IMPL_TYPED
#undef HD_IMPL_SUFFIX
#undef HD_IMPL_T
#endif
