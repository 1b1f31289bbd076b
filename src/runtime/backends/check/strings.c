// The strings that a kernel gives to the C library.
#include <string.h>

#include "../../../abi/print.h"
#include "check.h"

static void *check_characters(uint32_t site, uintptr_t base, uintptr_t address, size_t most) {
    char *first = most ? hd_impl_check_range(site, base, address, 1) : "";
    for (size_t k = 1; k < most && first[k - 1]; k++) hd_impl_check_range(site, base, address + k, 1);
    return first;
}

void *hd_impl_check_string(uint32_t site, uintptr_t base, uintptr_t address) {
    return check_characters(site, base, address, SIZE_MAX);
}

void *hd_impl_check_printed(uint32_t site, uintptr_t base, uintptr_t address, const char *format, uint32_t number,
                            int32_t previous) {
    uint64_t taken = 0;
    for (const char *at = format; address && (at = strchr(at, '%'));) {
        struct hd_conversion conversion = hd_read_conversion(at, &taken);
        at = conversion.end;
        if (conversion.argument != number || *conversion.letter != 's') continue;
        uint64_t star = conversion.precision.argument;
        int64_t precision = !star ? conversion.precision.number : star + 1 == number ? previous : 1;
        return check_characters(site, base, address, precision < 0 ? SIZE_MAX : (size_t)precision);
    }
    return (void *)address;
}
