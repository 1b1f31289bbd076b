// Finds the kernel statements of a function in clang's raw IR, whose blocks are in source order.
#pragma once

#include "diagnostics.h"
#include "ir/ir.h"

enum statement_kind { STATEMENT_FOR, STATEMENT_LAUNCH, STATEMENT_EVAL, STATEMENT_COMBINE };

// The body is the run of blocks strictly between those of `enter` and `leave`.
struct statement {
    enum statement_kind kind;
    struct place place;
    bool is_of_algorithm; // a loop of algorithms.h, which only host code reaches
    LLVMValueRef enter, leave;
    GPtrArray *clauses;       // of struct clause
    GPtrArray *inner;         // the statements written in the body
    struct statement *merged; // the hd_for directly inside this one, if they are one kernel
    LLVMValueRef body;        // of the innermost merged statement, once it is a function
    LLVMValueRef call;        // of that function, once it is known that the host can reach it
};

struct clause {
    LLVMValueRef marker;
    struct place place;
    struct statement *combiner; // of hd_reduce_with
    bool delivers;              // it is hd_reduce_into
};

// Puts in their place the few blocks that clang appends out of order, for fpclassify, case ranges and some atomics.
void restore_source_order(LLVMValueRef function);

// The statements that host code in this function runs. Reports clauses out of place and loops that cannot be merged.
GPtrArray *find_statements(LLVMValueRef function, enum warning_mode nested_for_warning);

const struct statement *statement_innermost(const struct statement *statement);
const char *statement_keyword(const struct statement *statement);
const char *clause_keyword(const struct clause *clause);
// The block where a body starts, and the one where the program goes on after the statement.
LLVMBasicBlockRef statement_entry(const struct statement *statement);
LLVMBasicBlockRef statement_exit(const struct statement *statement);
// The set of blocks strictly between those of two markers.
GHashTable *blocks_between(LLVMValueRef first, LLVMValueRef last);
