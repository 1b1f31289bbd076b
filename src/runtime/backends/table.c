#include "../backend.h"

extern const struct backend cpu_backend, cuda_backend, hip_backend, opencl_backend, check_backend;

const struct backend_entry backend_table[] = {
    {.name = "cpu", .backend = &cpu_backend},
    {.name = "cuda", .backend = &cuda_backend, .automatic = true},
    {.name = "hip", .backend = &hip_backend, .automatic = true},
    {.name = "opencl", .backend = &opencl_backend, .automatic = true},
    {.name = "check", .backend = &check_backend},
    {.name = NULL},
};
