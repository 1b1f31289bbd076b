// Kernel statements that device code reaches: the thread runs each one itself, as the loop that its macro spells out.
#include <heddle/impl/markers.h>

long hd_impl_open(void) { return 0; }

bool hd_impl_enter_for(long *range, long *index, const char *file, int line) {
    if (range[2] <= 0) hd_impl_invalid("the step of hd_for must be positive", file, line);
    return hd_impl_advance(range, index);
}

void hd_impl_enter_eval(const char *file, int line) {}
bool hd_impl_enter_combine(void *variable, size_t bytes, void *other) { return false; }
void hd_impl_leave(long unused) {}
void hd_impl_leave_eval(const void *value) {}

#define REPLACE_NANS(T, variable, bytes, identity)                                                                     \
    for (size_t k = 0; k < (bytes) / sizeof(T); k++)                                                                   \
        if (__builtin_isnan(((T *)(variable))[k])) ((T *)(variable))[k] = (T)(identity)

// The thread updates the variable itself. That differs from a partial result in one way: no value is below a NaN.
int hd_impl_clause(const char *operation, volatile void *variable, size_t bytes, int type) {
    if (type / 256 != HD_IMPL_REAL || operation[0] != 'm') return 0;
    double identity = operation[1] == 'i' ? __builtin_inf() : -__builtin_inf();
    if (type % 256 == sizeof(float)) REPLACE_NANS(float, variable, bytes, identity);
    if (type % 256 == sizeof(double)) REPLACE_NANS(double, variable, bytes, identity);
    return 0;
}

int hd_impl_clause_into(const char *operation, const volatile void *pointer_variable, long count, int type) {
    return hd_impl_clause(operation, *(void **)pointer_variable, count < 0 ? 0 : (size_t)count * (type % 256), type);
}
