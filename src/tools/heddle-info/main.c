// heddle-info: lists the devices and their limits, and says why a back end is unavailable.
#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] = "usage: heddle-info\n"
                            "Lists the devices that Heddle can use here, and why the other back ends are unavailable.\n"
                            "Follows HEDDLE_DEVICE, HEDDLE_THREADS and HEDDLE_CPU_ISA, and fails if one is wrong.\n";

static void print_device(const hd_device_properties *device) {
    printf("%s:%d: %s\n", device->backend, device->index, device->name);
    printf("  compute units: %d\n", device->compute_units);
    printf("  warp size: %d\n", device->warp_size);
    printf("  threads in a block: up to %d\n", device->max_block_threads);
    printf("  shared memory of a block: %zu KiB\n", device->shared_bytes >> 10);
    printf("  memory: %zu MiB\n", device->memory_bytes >> 20);
    for (const char *line = device->details; *line;) {
        int length = (int)strcspn(line, "\n");
        printf("  %.*s\n", length, line);
        line += length + (line[length] == '\n');
    }
}

int main(int argc, char **argv) {
    if (argc > 1) {
        bool asked = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;
        (void)fputs(usage, asked ? stdout : stderr);
        return asked ? EXIT_SUCCESS : 2;
    }
    for (int k = 0; k < hd_device_count(); k++) print_device(hd_device_info(hd_device_at(k)));
    for (int k = 0; hd_backend_at(k); k++)
        if (hd_backend_unavailable(k)) printf("%s: unavailable: %s\n", hd_backend_at(k), hd_backend_unavailable(k));

    // The function and not its macro, so that an error does not name this file.
    const hd_device_properties *chosen = hd_device_info((hd_current_device)());
    printf("chosen: %s:%d\n", chosen->backend, chosen->index);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
