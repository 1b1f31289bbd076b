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
int hd_impl_clause(const char *operation, volatile void *variable, size_t bytes, int type) { return 0; }
