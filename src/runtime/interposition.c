// A shared library's kernels have inlined its functions, so they do not follow when another module's take their place.
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>

#include "descriptors.h"

static bool holds(const struct dl_phdr_info *module, const void *address) {
    for (const ElfW(Phdr) *segment = module->dlpi_phdr; segment < module->dlpi_phdr + module->dlpi_phnum; segment++)
        if (segment->p_type == PT_LOAD && (uintptr_t)address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    return false;
}

struct search {
    const void *address;
    struct dl_phdr_info holder;
};

static int find_holder(struct dl_phdr_info *module, size_t bytes, void *context) {
    (void)bytes;
    struct search *search = context;
    search->holder = *module;
    return holds(module, search->address);
}

// A program that is not position-independent gives a function's address an entry of its own, which defines nothing.
static void warn_if_defined(const void *function, const char *library) {
    Dl_info other;
    const ElfW(Sym) *symbol = NULL;
    if (!dladdr1(function, &other, (void **)&symbol, RTLD_DL_SYMENT) || !symbol || symbol->st_shndx == SHN_UNDEF)
        return;
    (void)fprintf(stderr,
                  "heddle: warning: host code in %s calls the '%s' of %s, but its kernels call its own; rename one, or "
                  "link the library with -Wl,-Bsymbolic-functions\n",
                  library, other.dli_sname, other.dli_fname);
}

void hd_impl_check_interposition(const void *const *functions) {
    struct search search = {.address = functions};
    if (!dl_iterate_phdr(find_holder, &search)) return;
    for (; *functions; functions++)
        if (!holds(&search.holder, *functions)) warn_if_defined(*functions, search.holder.dlpi_name);
}
