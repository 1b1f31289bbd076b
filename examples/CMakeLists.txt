add_custom_target(examples)
set(programs "${CMAKE_CURRENT_BINARY_DIR}")
set(sources "${CMAKE_CURRENT_SOURCE_DIR}")

# example(NAME SOURCE... [FLAGS flag...] [LINK argument...] [DEPENDS file...]) builds examples/NAME.
function(example name)
  hdcc_program(example_${name} OUTPUT "${programs}/${name}" FLAGS -O2 SOURCES ${ARGN})
  add_dependencies(examples example_${name})
endfunction()

# example_run(TEST SETTINGS WORD...)
function(example_run test settings)
  add_test(NAME example/${test} COMMAND ${ARGN})
  set_tests_properties(example/${test} PROPERTIES LABELS example TIMEOUT 300 FAIL_REGULAR_EXPRESSION "heddle: "
                                                  ENVIRONMENT "${settings}")
endfunction()

# example_runs(NAME [WARP_SIZES n...] COMMAND word...) runs a command on the cpu, on check and on the simulated GPU.
function(example_runs name)
  cmake_parse_arguments(PARSE_ARGV 1 run "" "" "WARP_SIZES;COMMAND")
  example_run(${name}-cpu HEDDLE_DEVICE=cpu ${run_COMMAND})
  foreach(size 32 ${run_WARP_SIZES})
    example_run(${name}-check${size} "HEDDLE_DEVICE=check;HEDDLE_CHECK_WARP=${size}" ${run_COMMAND})
  endforeach()
  if(HEDDLE_TESTS AND HEDDLE_HAS_LIBCLC)
    example_run(${name}-cuda "HEDDLE_DEVICE=cuda;LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/sim" ${run_COMMAND})
  endif()
endfunction()

function(leave_out name needs)
  add_custom_target(example_${name} VERBATIM
                    COMMAND "${CMAKE_COMMAND}" -E echo "The example ${name} is left out. It needs ${needs}.")
  add_dependencies(examples example_${name})
endfunction()

example(heat heat.c)
example_run(heat HEDDLE_DEVICE=cpu "${programs}/heat")
example_run(heat-check32 HEDDLE_DEVICE=check "${programs}/heat" heat-check.bmp 2)
gpu_kit_add(example/heat COMMAND "${programs}/heat" DEPENDS example_heat)

example(words words.c)
set(test_words "${sources}/test-words" "${programs}/words")
example_runs(words WARP_SIZES 1 64 COMMAND ${test_words} small)
foreach(case large refusals)
  example_run(words-${case} HEDDLE_DEVICE=cpu ${test_words} ${case})
endforeach()
foreach(case small large)
  gpu_kit_add(example/words-${case} COMMAND ${test_words} ${case} DEPENDS example_words)
endforeach()

example(transformer transformer.c)
example_runs(transformer WARP_SIZES 1 64 COMMAND "${programs}/transformer" 35)
gpu_kit_add(example/transformer COMMAND "${programs}/transformer" 1000 DEPENDS example_transformer)

example(cg cg/main.c cg/problem.c cg/solve.c)
example_runs(cg COMMAND "${programs}/cg" T)
foreach(class S A)
  example_run(cg-${class} HEDDLE_DEVICE=cpu "${programs}/cg" ${class})
  gpu_kit_add(example/cg-${class} COMMAND "${programs}/cg" ${class} DEPENDS example_cg)
endforeach()

pkg_check_modules(HEDDLE_MPI QUIET ompi-c)
pkg_check_modules(HEDDLE_NETCDF QUIET netcdf)
# Another MPI's launcher would start each rank as a job of its own.
find_program(HEDDLE_MPIRUN mpirun HINTS "${HEDDLE_MPI_PREFIX}/bin" NO_CACHE)
if(HEDDLE_MPI_FOUND AND HEDDLE_NETCDF_FOUND AND HEDDLE_MPIRUN)
  set(folders ${HEDDLE_MPI_INCLUDE_DIRS} ${HEDDLE_NETCDF_INCLUDE_DIRS})
  list(TRANSFORM folders PREPEND -idirafter)
  example(thermal thermal/dynamics.c thermal/halo.c thermal/main.c thermal/output.c FLAGS ${folders}
          LINK ${HEDDLE_MPI_LDFLAGS} ${HEDDLE_NETCDF_LDFLAGS})
  set(test_thermal "${sources}/thermal/test" "${HEDDLE_MPIRUN}" "${programs}/thermal")
  example_runs(thermal COMMAND ${test_thermal} 16 20 1 3)
  example_run(thermal-ranks HEDDLE_DEVICE=cpu ${test_thermal} 18 100 1 2 4)
else()
  leave_out(thermal "Open MPI and NetCDF")
endif()

pkg_check_modules(HEDDLE_FFTW QUIET fftw3)
if(HEDDLE_FFTW_FOUND)
  example(poisson fft/poisson.c fft/fftw.c FLAGS ${HEDDLE_FFTW_CFLAGS} LINK ${HEDDLE_FFTW_LDFLAGS})
  example_runs(poisson COMMAND "${programs}/poisson")
  gpu_kit_add(example/poisson COMMAND "${programs}/poisson" DEPENDS example_poisson)
else()
  leave_out(poisson FFTW)
endif()

# Built only when asked for, since it runs on nothing but a real GPU, and cuFFT is too large for the kit.
if(CUDA_cufft_LIBRARY)
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE folders)
  hdcc_program(example_poisson_cufft OUTPUT "${programs}/poisson_cufft" SOURCES fft/poisson.c fft/cufft.c
               FLAGS -O2 ${folders}
               LINK "${CUDA_cufft_LIBRARY}" "-Wl,-rpath,${CUDAToolkit_LIBRARY_DIR}" ${HEDDLE_STATIC_CUDART})
endif()

find_program(HEDDLE_GFORTRAN gfortran NO_CACHE)
if(HEDDLE_GFORTRAN)
  set(fortran "${sources}/fortran/heddle.f90" "${sources}/fortran/jacobi.f90")
  set(objects "${programs}/heddle.o" "${programs}/jacobi.o")
  # Without -nostdinc, gfortran fails if its own path has a space.
  add_custom_command(OUTPUT ${objects} DEPENDS ${fortran} VERBATIM
                     COMMAND "${HEDDLE_GFORTRAN}" -nostdinc -std=f2008 ${HEDDLE_WARNINGS} -fPIE -c ${fortran})
  execute_process(COMMAND "${HEDDLE_GFORTRAN}" -print-file-name=libgfortran.so OUTPUT_VARIABLE runtime
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  example(jacobi fortran/kernels.c LINK ${objects} "${runtime}" DEPENDS ${objects})
  example_runs(jacobi COMMAND "${programs}/jacobi")
  gpu_kit_add(example/jacobi COMMAND "${programs}/jacobi" DEPENDS example_jacobi)
else()
  leave_out(jacobi gfortran)
endif()

# Another Python may come before the system's on PATH.
foreach(python python3 /usr/bin/python3)
  if(NOT HEDDLE_PYTHON)
    execute_process(COMMAND ${python} -c "from numpy import from_dlpack" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(status EQUAL 0)
      set(HEDDLE_PYTHON ${python} CACHE STRING "A Python that has NumPy")
    endif()
  endif()
endforeach()
find_path(HEDDLE_DLPACK_INCLUDE dlpack/dlpack.h)
if(HEDDLE_PYTHON AND HEDDLE_DLPACK_INCLUDE)
  hdcc_program(example_smooth OUTPUT "${programs}/libsmooth.so" SOURCES numpy/smooth.c numpy/capsules.c
               FLAGS -O2 -fPIC "-idirafter${HEDDLE_DLPACK_INCLUDE}" LINK -shared DEPENDS heddle_shared)
  add_dependencies(examples example_smooth)
  # NumPy's arrays are the host's, so the kernel runs on the cpu whatever the device is.
  example_run(smooth "" "${HEDDLE_PYTHON}" "${sources}/numpy/smooth.py" "${programs}/libsmooth.so")
else()
  leave_out(smooth "DLPack's header, and Python with NumPy 1.23 or later")
endif()
