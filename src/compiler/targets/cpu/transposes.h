// Copying a small matrix to its transpose, through registers.
#pragma once

#include "ir/build.h"

enum { TRANSPOSED_CHUNK_BYTES = 16 }; // rows and columns must both be whole chunks

struct matrix {
    LLVMValueRef start;
    int64_t stride; // in bytes, from row to row
    unsigned rows, columns;
};

// Elements have 4 or 8 bytes. Splits the block before `next`.
void build_transpose(LLVMValueRef next, struct matrix from, struct matrix to, unsigned element_bytes,
                     unsigned register_bytes);
