#include "link/elf_file.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "diagnostics.h"

typedef struct {
    char *bytes;
    size_t size;
    Elf64_Ehdr *header;
    Elf64_Shdr *sections;
    unsigned count; // of sections
} Elf;

static void close_elf(Elf *elf) {
    if (elf->bytes) munmap(elf->bytes, elf->size);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Elf, close_elf)

static bool holds(const Elf *elf, uint64_t offset, uint64_t bytes) {
    return offset <= elf->size && bytes <= elf->size - offset;
}

static Elf open_elf(const char *path, bool is_writable) {
    Elf elf = {0};
    struct stat status;
    int file = open(path, (is_writable ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    if (file < 0) return elf;
    if (!fstat(file, &status) && (size_t)status.st_size >= sizeof(Elf64_Ehdr)) {
        elf.size = (size_t)status.st_size;
        void *mapped = mmap(NULL, elf.size, PROT_READ | (is_writable ? PROT_WRITE : 0),
                            is_writable ? MAP_SHARED : MAP_PRIVATE, file, 0);
        elf.bytes = mapped == MAP_FAILED ? NULL : mapped;
    }
    close(file);
    Elf64_Ehdr *header = elf.header = (Elf64_Ehdr *)elf.bytes;
    if (!header || memcmp(header->e_ident, ELFMAG "\2\1", SELFMAG + 2) != 0 || header->e_type == ET_REL ||
        !holds(&elf, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)) || header->e_shstrndx >= header->e_shnum)
        return elf;
    elf.sections = (Elf64_Shdr *)(elf.bytes + header->e_shoff);
    for (unsigned k = 0; k < header->e_shnum; k++)
        if (elf.sections[k].sh_type != SHT_NOBITS && !holds(&elf, elf.sections[k].sh_offset, elf.sections[k].sh_size))
            return elf;
    elf.count = header->e_shnum;
    return elf;
}

static const char *text_at(const Elf *elf, unsigned section, uint64_t offset) {
    if (section >= elf->count || offset >= elf->sections[section].sh_size) return "";
    return elf->bytes + elf->sections[section].sh_offset + offset;
}

static Elf64_Shdr *find_section(const Elf *elf, const char *name) {
    for (Elf64_Shdr *section = elf->sections; section != elf->sections + elf->count; section++)
        if (section->sh_type == SHT_PROGBITS &&
            g_str_equal(text_at(elf, elf->header->e_shstrndx, section->sh_name), name))
            return section;
    return NULL;
}

GBytes *read_section(const char *path, const char *name) {
    g_auto(Elf) elf = open_elf(path, false);
    const Elf64_Shdr *section = find_section(&elf, name);
    return section && section->sh_size ? g_bytes_new(elf.bytes + section->sh_offset, section->sh_size) : NULL;
}

GHashTable *read_symbols(const char *path) {
    g_auto(Elf) elf = open_elf(path, false);
    GHashTable *addresses = map_new();
    for (const Elf64_Shdr *table = elf.sections; table != elf.sections + elf.count; table++) {
        if (table->sh_type != SHT_SYMTAB && table->sh_type != SHT_DYNSYM) continue;
        const Elf64_Sym *symbols = (const Elf64_Sym *)(elf.bytes + table->sh_offset);
        for (size_t k = 0; k < table->sh_size / sizeof *symbols; k++) {
            const char *name = text_at(&elf, table->sh_link, symbols[k].st_name);
            g_autofree char *plain = g_strndup(name, strcspn(name, "@"));
            // The symbols that were global come after the statics, and so take their place.
            map_put(addresses, g_intern_string(plain), GSIZE_TO_POINTER(symbols[k].st_shndx ? symbols[k].st_value : 0));
        }
    }
    return addresses;
}

// Gives how many bytes the file loses. What follows the section keeps its alignment.
static uint64_t cut_out(const Elf *elf, Elf64_Shdr *section) {
    uint64_t start = section->sh_offset, end = start + section->sh_size, alignment = sizeof(uint64_t);
    memset(elf->bytes + start, 0, section->sh_size);
    section->sh_size = 0;
    for (const Elf64_Shdr *other = elf->sections; other != elf->sections + elf->count; other++) {
        if (other->sh_offset < end) continue;
        if (other->sh_flags & SHF_ALLOC) return 0;
        alignment = MAX(alignment, other->sh_addralign);
    }
    uint64_t distance = (end - start) / alignment * alignment;
    for (Elf64_Shdr *other = elf->sections; other != elf->sections + elf->count; other++)
        if (other->sh_offset >= end) other->sh_offset -= distance;
    if (elf->header->e_shoff >= end) elf->header->e_shoff -= distance;
    memmove(elf->bytes + end - distance, elf->bytes + end, elf->size - end);
    return distance;
}

bool empty_section(const char *path, const char *name) {
    g_auto(Elf) elf = open_elf(path, true);
    Elf64_Shdr *section = find_section(&elf, name);
    if (elf.bytes && (!section || !truncate(path, (off_t)(elf.size - cut_out(&elf, section))))) return true;
    error_at(NOWHERE, "cannot write '%s': %s", path, g_strerror(errno));
    return false;
}
