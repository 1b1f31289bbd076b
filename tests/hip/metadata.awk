# Reads what llvm-readelf prints of a code object. Fails unless it is what src/abi/gpu.h and AMD's runtime need, and prints
# for each kernel: name, lanes, own shared bytes, most threads, and each argument's offset, bytes and 1 if it is a pointer.
function require(holds, what) {
    if (holds) return
    print object ": " name ": " what >"/dev/stderr"
    failed = 1
}

{ sub(/^ *- /, "") }
$1 == "ABI" { version = $3 + 2 }
$1 == "amdhsa.target:" { target = $2 }
$1 == ".offset:" { offset = $2 }
$1 == ".size:" { size = $2 }
$1 == ".value_kind:" && $2 !~ /^hidden_/ {
    count++
    require(count > 1 ? offset >= end && offset < end + 16 : offset == 0, "an argument is out of place")
    require($2 == "by_value" || (count == 2 && $2 == "global_buffer" && size == 8), "an argument is a " $2)
    arguments = arguments " " offset " " size " " ($2 == "global_buffer")
    end = offset + size
}
# src/device/hip/hardware.c reads these from a record of its own.
$2 == "hidden_block_count_x" { hidden = offset; require(offset == int((end + 7) / 8) * 8, "the block counts are out of place") }
$2 == "hidden_group_size_x" { require(offset == hidden + 12 && size == 2, "the block's extents are out of place") }
# These would have the runtime start services, which need PCIe atomics.
$1 == ".value_kind:" { require($2 !~ /hostcall|printf|heap/, "it asks for " $2) }
$1 == ".group_segment_fixed_size:" { shared = $2 }
$1 == ".kernarg_segment_size:" { segment = $2 }
$1 == ".max_flat_workgroup_size:" { threads = $2 }
$1 == ".symbol:" { name = substr($2, 1, length($2) - 3) }
$1 == ".uses_dynamic_stack:" { require($2 == "false", "its stack has no known size") }
$1 == ".wavefront_size:" {
    require($2 == lanes, "its waves have " $2 " lanes")
    require(count == 1 || count == 2, "it has " count " arguments")
    require(shared <= 2048 - 528, "it has " shared " bytes of static shared memory")
    require(segment <= 4096, "its arguments take " segment " bytes")
    require(threads % 32 == 0 && threads <= 1024, "it takes " threads " threads")
    print name, $2, shared, threads arguments
    kernels++
    count = 0
    arguments = ""
}

END {
    require(kernels, "there is no kernel")
    require(version == 5, "it is of version " version)
    require(target == "amdgcn-amd-amdhsa--" chip, "it is for " target)
    exit failed
}
