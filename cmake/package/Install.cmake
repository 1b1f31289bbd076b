# hdcc finds its parts relative to itself, so the folders have fixed names, and no installed file holds the prefix.
include(CMakePackageConfigHelpers)
set(summary "Write a loop once in plain C, run it on CPUs and GPUs")

# The libraries of another architecture are installed in PREFIX/ARCHITECTURE-linux-gnu, below the hdcc that uses them.
if(CMAKE_CROSSCOMPILING)
  set(hdcc_from_prefix ../bin/hdcc)
  set(architecture_flag --target=${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
else()
  set(hdcc_from_prefix bin/hdcc)
  set(architecture_flag "")
  install(TARGETS hdcc DESTINATION bin)
  install(TARGETS heddle_plugin DESTINATION lib/heddle)

  # The manual, with all that it links to.
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" "${PROJECT_SOURCE_DIR}/examples" DESTINATION share/doc/heddle
          REGEX "/(CMakeLists\\.txt|test|test-[a-z]*)$" EXCLUDE)
  file(GLOB_RECURSE pages RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/tests/README.md")
  foreach(page README.md ${pages})
    get_filename_component(folder "share/doc/heddle/${page}" DIRECTORY)
    install(FILES "${PROJECT_SOURCE_DIR}/${page}" DESTINATION "${folder}")
  endforeach()
endif()

install(TARGETS heddle-info DESTINATION bin)
install(TARGETS ${libraries} EXPORT HeddleTargets DESTINATION lib)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/" DESTINATION include)
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/heddle" DESTINATION lib PATTERN *.so EXCLUDE)

configure_file(heddle.pc.in heddle.pc @ONLY)
configure_file(HeddleConfig.cmake.in HeddleConfig.cmake @ONLY)
write_basic_package_version_file(HeddleConfigVersion.cmake VERSION ${PROJECT_VERSION} COMPATIBILITY SameMajorVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/heddle.pc" DESTINATION lib/pkgconfig)
install(EXPORT HeddleTargets NAMESPACE Heddle:: DESTINATION lib/cmake/Heddle)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/HeddleConfig.cmake" "${CMAKE_CURRENT_BINARY_DIR}/HeddleConfigVersion.cmake"
              HeddleUseHdcc.cmake DESTINATION lib/cmake/Heddle)
install(PROGRAMS replace-compiler DESTINATION lib/cmake/Heddle)

install(FILES copyright DESTINATION share/doc/heddle)
set(HEDDLE_LIBCLC_LICENCES "/usr/share/doc/libclc-22/copyright;/usr/share/common-licenses/Apache-2.0"
    CACHE STRING "The files that hold libclc's licence, which is installed with its code")
set(missing_licence "")
if(HEDDLE_HAS_LIBCLC)
  foreach(licence IN LISTS HEDDLE_LIBCLC_LICENCES)
    if(EXISTS "${licence}")
      # Debian's may be a link.
      get_filename_component(name "${licence}" NAME)
      file(REAL_PATH "${licence}" licence)
      install(FILES "${licence}" DESTINATION share/doc/heddle/licences/libclc RENAME "${name}")
    else()
      set(missing_licence "${licence}")
    endif()
  endforeach()
endif()
