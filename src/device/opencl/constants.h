// Values from the SPIR-V specification.
#pragma once

enum spirv_scope { SPIRV_DEVICE = 1, SPIRV_WORK_GROUP = 2, SPIRV_SUB_GROUP = 3 };

enum spirv_semantics {
    SPIRV_ACQUIRE = 0x2,
    SPIRV_RELEASE = 0x4,
    SPIRV_ACQUIRE_RELEASE = 0x8,
    SPIRV_SEQUENTIAL = 0x10,
    SPIRV_LOCAL_MEMORY = 0x100,
    SPIRV_GLOBAL_MEMORY = 0x200,
};

enum spirv_storage_class { SPIRV_WORK_GROUP_STORAGE = 4, SPIRV_CROSS_WORK_GROUP_STORAGE = 5 };
