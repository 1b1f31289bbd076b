# The front door. Each goal installs what it lacks, saying so first, and hands over to CMake.
#
#   make              hdcc, libheddle and heddle-info, in build/
#   make demo         runs the heat example
#   make examples     builds every example whose libraries are installed, in build/examples/
#   make test         runs the tests; CTEST_FLAGS='-L example' picks some
#   make test-opencl  installs two OpenCL runtimes for the CPU, and runs all tests of the opencl device on them
#   make test-hip     builds every device test for each kind of AMD chip, and runs it on a stand-in for the runtime
#   make bench        prints Heddle's speed beside its peers'; ROWS='triad count' picks some, and BENCH_FLAGS=--help says more
#   make figures      the same, and copies the tables, the times and the chart into docs/
#   make install      installs into PREFIX, /usr/local unless given, below DESTDIR if that is
#   make package      writes a tarball and a .deb to build/packages/
#   make aarch64      cross-compiles the libraries for AArch64; also install-aarch64, and test-aarch64 under qemu
#   make gpu-kit      writes build/gpu-kit/, the tests and benchmarks for a machine that has only a GPU's driver;
#                     TARGETS=hip:gfx90a,opencl makes it for other GPUs than NVIDIA's
#   make gpu-compare  prints the registers and instructions of the benchmarks' GPU kernels beside nvcc's; takes ROWS
#   make lint         checks formatting and runs the linters
#   make clean        removes the build folder
#
# HEDDLE_PACKAGES=debian or HEDDLE_PACKAGES=conda settles where packages come from.

BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
CTEST_FLAGS ?=
ROWS ?=
BENCH_FLAGS ?=
TARGETS ?=
PREFIX ?= /usr/local

build = scripts/build "$(BUILD)" $(JOBS)
ctest = scripts/with-tools ctest --test-dir "$(BUILD)" --parallel $(JOBS) --output-on-failure --no-tests=error
cross_build = scripts/build "$(BUILD)/aarch64-linux-gnu" $(JOBS)
cross_flags = --toolchain=cmake/aarch64-linux-gnu.cmake "-DHEDDLE_HDCC=$$(realpath "$(BUILD)/bin/hdcc")" $(CMAKE_FLAGS)

# Goals share one build folder, and each is parallel inside.
.NOTPARALLEL:
.PHONY: all examples benchmarks demo test test-opencl test-hip peers bench figures install package aarch64 install-aarch64 test-aarch64 gpu-kit gpu-compare lint clean

all:
	@scripts/install-packages build
	@$(build) all $(CMAKE_FLAGS)

# Packages that are new since the last build are found only by configuring again.
examples: all
	@$(build) "" $(CMAKE_FLAGS)
	@$(build) $@ $(CMAKE_FLAGS)

benchmarks: all
	@scripts/install-packages build bench
	@$(build) "" $(CMAKE_FLAGS)
	@$(build) $@ $(CMAKE_FLAGS)

demo: all
	@$(build) example_heat $(CMAKE_FLAGS)
	@"$(BUILD)/examples/heat" "$(BUILD)/heat.bmp"

test:
	@scripts/install-packages build test bench
	@$(build) "all tests" -DHEDDLE_TESTS=ON $(CMAKE_FLAGS)
	@$(ctest) $(CTEST_FLAGS)

test-opencl:
	@scripts/install-peers intel pocl
	@$(MAKE) --no-print-directory test CTEST_FLAGS="-C Thorough -L opencl $(CTEST_FLAGS)"

test-hip:
	@scripts/install-packages build test
	@scripts/install-peers hip
	@$(build) "all hip_tests" -DHEDDLE_TESTS=ON $(CMAKE_FLAGS)
	@$(ctest) -C Thorough -L hip $(CTEST_FLAGS)

results = $(BUILD)/bench/cpu-results

peers:
	@scripts/install-packages build bench peers
	@scripts/install-peers

bench: peers benchmarks
	@$(build) bench_peers $(CMAKE_FLAGS)
	@"$(BUILD)/bench/heddle-bench" --markdown="$(results).md" --json="$(results).json" --chart="$(results).svg" \
		$(BENCH_FLAGS) $(ROWS)
	$(if $(ROWS)$(BENCH_FLAGS),,@cat "$(results).md" && echo && "$(BUILD)/bench/heddle-check-cost")
	$(if $(ROWS)$(BENCH_FLAGS),,@"$(BUILD)/bench/heddle-bench-cg")
	$(if $(ROWS)$(BENCH_FLAGS),,@"$(BUILD)/bench/heddle-build-time")
	@echo "The tables, every time and a chart are in $(results).md, .json and .svg."

figures: bench
	@for kind in md json svg; do cp "$(results).$$kind" docs/; done

# Some shells leave the ~ of PREFIX=~/heddle as it is.
prefix = $(patsubst ~/%,$(HOME)/%,$(PREFIX))

install: all
	@scripts/with-tools cmake --install "$(BUILD)" --prefix "$(prefix)"

package: all
	@scripts/with-tools cpack --config "$(BUILD)/CPackConfig.cmake"

aarch64:
	@HEDDLE_PACKAGES=debian scripts/install-packages build aarch64
	@$(build) hdcc $(CMAKE_FLAGS)
	@$(cross_build) all $(cross_flags)

install-aarch64: install aarch64
	@cmake --install "$(BUILD)/aarch64-linux-gnu" --prefix "$(prefix)/aarch64-linux-gnu"

test-aarch64: aarch64
	@HEDDLE_PACKAGES=debian scripts/install-packages test qemu
	@$(build) heddle-random -DHEDDLE_TESTS=ON $(CMAKE_FLAGS)
	@$(cross_build) tests -DHEDDLE_TESTS=ON $(cross_flags)
	@ctest --test-dir "$(BUILD)/aarch64-linux-gnu" --parallel $(JOBS) --output-on-failure --no-tests=error $(CTEST_FLAGS)

# Every program gets other targets, so such a kit has a build of its own.
kit_build = scripts/build "$(BUILD)/kit-targets" $(JOBS)

gpu-kit:
	@scripts/install-packages build test
ifeq ($(strip $(TARGETS)),)
	@$(build) gpu_kit -DHEDDLE_TESTS=ON $(CMAKE_FLAGS)
else
	@$(kit_build) gpu_kit -DHEDDLE_TESTS=ON -DHEDDLE_CPU_ISA=baseline "-DHEDDLE_TARGETS=$(TARGETS),check" \
		"-DHEDDLE_KIT=$$(realpath -m "$(BUILD)/gpu-kit")" $(CMAKE_FLAGS)
endif

gpu-compare: all
	@bench/cuda/compare "$(BUILD)" $(ROWS)

lint:
	@scripts/install-packages build test bench lint
	@scripts/install-peers linters
	@$(build) "" -DHEDDLE_TESTS=ON $(CMAKE_FLAGS)
	@scripts/lint "$(BUILD)" $(JOBS)

# BUILD may name any folder, so only one that CMake made is removed.
clean:
	@if [ -d "$(BUILD)/CMakeFiles" ] && [ ! -e "$(BUILD)/CMakeLists.txt" ]; then rm -rf "$(BUILD)"; fi
