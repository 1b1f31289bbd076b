# Finds LLVM 22 through llvm-config. Sets LLVM_BINDIR, LLVM_INCLUDEDIR, LLVM_LIBDIR, LLVM_LIBS, HEDDLE_CLANG and HEDDLE_LLD.
find_program(HEDDLE_LLVM_CONFIG NAMES llvm-config-22 llvm-config DOC "LLVM 22's llvm-config")
if(NOT HEDDLE_LLVM_CONFIG)
  message(FATAL_ERROR "LLVM 22 was not found. Run `make`, which installs it, or set HEDDLE_LLVM_CONFIG.")
endif()

foreach(item version bindir includedir libdir libs)
  string(TOUPPER ${item} name)
  execute_process(COMMAND "${HEDDLE_LLVM_CONFIG}" --link-shared --${item} OUTPUT_VARIABLE LLVM_${name}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(NOT LLVM_VERSION MATCHES "^22\\.")
  message(FATAL_ERROR "${HEDDLE_LLVM_CONFIG} is LLVM ${LLVM_VERSION}. Set HEDDLE_LLVM_CONFIG to that of LLVM 22.")
endif()

find_program(HEDDLE_CLANG NAMES clang-22 clang PATHS "${LLVM_BINDIR}" NO_DEFAULT_PATH REQUIRED)
find_program(HEDDLE_LLD NAMES ld.lld PATHS "${LLVM_BINDIR}" NO_DEFAULT_PATH REQUIRED)
