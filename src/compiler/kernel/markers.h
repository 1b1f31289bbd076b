// The names that heddle/impl/markers.h, sides.h and primitives.h leave in the IR.
#pragma once

#define MARKER_PREFIX "hd_impl_"
#define MARKER_OPEN "hd_impl_open"
#define MARKER_ENTER_FOR "hd_impl_enter_for"
#define MARKER_ENTER_LAUNCH "hd_impl_enter_launch"
#define MARKER_ENTER_EVAL "hd_impl_enter_eval"
#define MARKER_ENTER_COMBINE "hd_impl_enter_combine"
#define MARKER_LEAVE "hd_impl_leave"
#define MARKER_LEAVE_EVAL "hd_impl_leave_eval"
#define MARKER_CLAUSE "hd_impl_clause"
#define MARKER_CLAUSE_INTO "hd_impl_clause_into"
#define MARKER_ON_HOST "hd_impl_on_host"
#define MARKER_LAUNCH_ONLY "hd_impl_launch_only"
#define MARKER_ALL_ARRIVE "hd_impl_all_arrive"
#define MARKER_INVALID "hd_impl_invalid"
#define MARKER_SHARED_SECTION "hd_impl_shared"

// The operands of the markers that have any.
enum { FOR_RANGE, FOR_INDEX };
enum { LAUNCH_GRID };
enum { EVAL_VALUE };
enum { COMBINE_VARIABLE, COMBINE_BYTES, COMBINE_OTHER };
enum { CLAUSE_OPERATION, CLAUSE_VARIABLE, CLAUSE_BYTES, CLAUSE_TYPE, CLAUSE_COUNT = CLAUSE_BYTES };
