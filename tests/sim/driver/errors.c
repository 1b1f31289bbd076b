#include "call.h"

#define NAME(name, value, text) [value] = #name,
#define TEXT(name, value, text) [value] = (text),
static const char *const names[] = {CUDA_RESULTS(NAME)};
static const char *const texts[] = {CUDA_RESULTS(TEXT)};

static CUresult look_up(const char *const *table, CUresult error, const char **answer) {
    TRY(ANSWER(answer, error <= CUDA_ERROR_UNKNOWN ? table[error] : NULL));
    return *answer ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
    ENTER(NEEDS_NOTHING);
    return look_up(names, error, name);
}

CUresult cuGetErrorString(CUresult error, const char **text) {
    ENTER(NEEDS_NOTHING);
    return look_up(texts, error, text);
}
