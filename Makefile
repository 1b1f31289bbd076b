# The front door. Each goal installs what it lacks, saying so first, and hands over to CMake.
#
#   make              hdcc, libheddle and heddle-info, in build/
#   make demo         runs the heat example
#   make test         runs the tests; CTEST_FLAGS='-L example' picks some
#   make bench        prints Heddle's speed beside OpenMP's and some libraries'; ROWS='triad count' picks some
#   make gpu-kit      writes build/gpu-kit/, the tests and benchmarks for a machine that has only a GPU's driver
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

build = scripts/build "$(BUILD)" $(JOBS)

# Goals share one build folder, and each is parallel inside.
.NOTPARALLEL:
.PHONY: all examples benchmarks demo test bench gpu-kit gpu-compare lint clean

all:
	@scripts/install-packages build
	@$(build) all $(CMAKE_FLAGS)

examples benchmarks: all
	@$(build) $@ $(CMAKE_FLAGS)

demo: all
	@$(build) example_heat $(CMAKE_FLAGS)
	@"$(BUILD)/examples/heat" "$(BUILD)/heat.bmp"

test:
	@scripts/install-packages build test
	@$(build) "all tests" -DHEDDLE_TESTS=ON $(CMAKE_FLAGS)
	@scripts/with-tools ctest --test-dir "$(BUILD)" --parallel $(JOBS) --output-on-failure --no-tests=error $(CTEST_FLAGS)

bench: benchmarks
	@$(build) bench_all $(CMAKE_FLAGS)
	@"$(BUILD)/bench/heddle-bench-all" $(ROWS)
	$(if $(ROWS),,@"$(BUILD)/bench/heddle-check-cost")

gpu-kit:
	@scripts/install-packages build test
	@$(build) gpu_kit -DHEDDLE_TESTS=ON $(CMAKE_FLAGS)

gpu-compare: all
	@bench/cuda/compare "$(BUILD)" $(ROWS)

lint:
	@scripts/install-packages build test lint
	@$(build) "" -DHEDDLE_TESTS=ON $(CMAKE_FLAGS)
	@scripts/lint "$(BUILD)" $(JOBS)

# BUILD may name any folder, so only one that CMake made is removed.
clean:
	@if [ -d "$(BUILD)/CMakeFiles" ] && [ ! -e "$(BUILD)/CMakeLists.txt" ]; then rm -rf "$(BUILD)"; fi
