# What the peers on the CPU share. Each is built once for each instruction set, as modules/NAME-ISA.so.
set(modules "${PROJECT_BINARY_DIR}/bench/modules")
file(MAKE_DIRECTORY "${modules}")

# The levels are those of Heddle's own copies of a kernel.
set(avx512_flags -march=x86-64-v4 -mprefer-vector-width=512 -mtune=native)
set(avx2_flags -march=x86-64-v3 -mtune=native)
set(baseline_flags "")

set(isas baseline)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  execute_process(COMMAND "${CMAKE_C_COMPILER}" -march=native -dM -E -x c /dev/null OUTPUT_VARIABLE macros)
  set(isas avx2)
  if(macros MATCHES __AVX512VL__)
    list(APPEND isas avx512)
  endif()
endif()
set(HEDDLE_BENCH_ISAS "${isas}" CACHE STRING "The instruction sets that the benchmarks' peers are built for")

add_custom_target(bench_modules)
add_custom_target(bench_peers)

# c_module(NAME ISA SOURCE...) adds bench_NAME_ISA, a module that needs no optional package. bench_modules builds it.
function(c_module name isa)
  add_library(bench_${name}_${isa} MODULE ${ARGN})
  set_target_properties(bench_${name}_${isa} PROPERTIES PREFIX "" OUTPUT_NAME ${name}-${isa}
                                                        LIBRARY_OUTPUT_DIRECTORY "${modules}")
  add_dependencies(bench_modules bench_${name}_${isa})
endfunction()

# peer_object(VARIABLE OBJECT SOURCE COMMAND...) compiles a file with a compiler that takes gcc's arguments, and adds the
# object to a list.
function(peer_object list object source)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${object}")
  add_custom_command(OUTPUT "${object}" DEPENDS ${source} DEPFILE "${object}.d" VERBATIM
    COMMAND ${ARGN} -fPIC "-I${PROJECT_SOURCE_DIR}/bench" -MMD -MF "${object}.d"
            -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${object}")
  set(${list} ${${list}} "${object}" PARENT_SCOPE)
endfunction()

# peer_module(NAME ISA LINKER OBJECTS file... [LINK argument...]) links a module, which the target bench_peers builds.
function(peer_module name isa linker)
  cmake_parse_arguments(PARSE_ARGV 3 peer "" "" "OBJECTS;LINK")
  set(module "${modules}/${name}-${isa}.so")
  add_custom_command(OUTPUT "${module}" DEPENDS ${peer_OBJECTS} VERBATIM
    COMMAND "${linker}" -shared ${peer_OBJECTS} ${peer_LINK} -lm -o "${module}")
  add_custom_target(bench_${name}_${isa} DEPENDS "${module}")
  add_dependencies(bench_peers bench_${name}_${isa})
endfunction()
