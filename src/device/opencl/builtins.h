// SPIR-V's instructions and variables, under the names that LLVM's back end knows. hdcc mangles each name by the types
// of its parameters, and drops what follows a dot.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "constants.h"

#define SPIRV(name) __asm__("__spirv_" name)
#define SHARED __attribute__((address_space(3)))

__attribute__((const)) uint64_t spirv_global_id(int axis) SPIRV("BuiltInGlobalInvocationId");
__attribute__((const)) uint64_t spirv_local_id(int axis) SPIRV("BuiltInLocalInvocationId");
__attribute__((const)) uint64_t spirv_group_id(int axis) SPIRV("BuiltInWorkgroupId");
__attribute__((const)) uint64_t spirv_group_size(int axis) SPIRV("BuiltInWorkgroupSize");
__attribute__((const)) uint64_t spirv_group_count(int axis) SPIRV("BuiltInNumWorkgroups");
__attribute__((const)) uint32_t spirv_specialisation(int number, uint32_t otherwise) SPIRV("SpecConstant");
