// Runs one of the cpu target's passes on the function @f of a textual IR file, and prints the result for FileCheck.
// Usage: run-pass PASS WIDTH GROUP ISA FILE
#include <stdio.h>
#include <stdlib.h>

#include "ir/passes.h"
#include "kernel/thread_passes.h"
#include "targets/cpu/extremes.h"
#include "targets/cpu/gather_indices.h"
#include "targets/cpu/linearize.h"
#include "targets/cpu/mask_bytes.h"
#include "targets/cpu/mask_words.h"
#include "targets/cpu/packed_sums.h"
#include "targets/cpu/phases.h"
#include "targets/cpu/shapes.h"
#include "targets/cpu/sparse_scatters.h"
#include "targets/cpu/store_groups.h"
#include "targets/cpu/streaming.h"
#include "targets/cpu/widen.h"

static void print_shape(const char *name, struct shape shape) {
    if (shape.kind == SHAPE_VARYING) printf("%s: varying\n", name);
    else if (shape_is_uniform(shape)) printf("%s: uniform\n", name);
    else
        printf("%s: stride %ld%s%s\n", name, (long)shape.stride, shape.is_grouped ? " grouped" : "",
               shape.is_guarded ? " guarded" : "");
}

static void print_shapes(LLVMValueRef function, struct lanes lanes) {
    g_autoptr(Shapes) shapes = shapes_new(function, lanes);
    ir_foreach_in_function(instruction, function)
        if (*ir_name(instruction)) print_shape(ir_name(instruction), shape_of(shapes, instruction));
}

static const struct isa *isa_named(LLVMModuleRef module, const char *name) {
    for (int copy = 0; copy < HD_CPU_ISA_COUNT; copy++)
        if (g_str_equal(find_isa(module, copy)->name, name)) return find_isa(module, copy);
    return NULL;
}

int main(int count, char **words) {
    LLVMModuleRef module = count == 6 ? ir_read(words[5]) : NULL;
    if (!module) return EXIT_FAILURE;
    LLVMSetTarget(module, "x86_64-pc-linux-gnu");
    const char *pass = words[1];
    struct lanes lanes = {(unsigned)strtoul(words[2], NULL, 10), (unsigned)strtoul(words[3], NULL, 10)};
    struct widening widening = {
        .lanes = lanes, .isa = isa_named(module, words[4]), .has_frame = true, .most_vectors = 32};
    LLVMValueRef function = LLVMGetNamedFunction(module, "f");
    if (g_str_equal(pass, "shapes")) {
        print_shapes(function, lanes);
        return EXIT_SUCCESS;
    }
    if (g_str_equal(pass, "linearize")) {
        prepare_control_flow(function);
        function = linearize(function, lanes);
    } else if (g_str_equal(pass, "widen") && widening.isa) {
        function = widen(function, &widening);
    } else if (g_str_equal(pass, "extremes")) {
        simplify_extremes(function);
    } else if (g_str_equal(pass, "phases")) {
        function = split_into_phases(function, &(struct frames){0}, &widening);
    } else if (g_str_equal(pass, "mask-bytes") && widening.isa) {
        pass_masks_as_bytes(function, widening.isa->vector_bytes);
    } else if (g_str_equal(pass, "mask-words") && widening.isa) {
        keep_masks_as_words(function, widening.isa->vector_bytes);
    } else if (g_str_equal(pass, "gather-indices")) {
        narrow_gather_indices(function);
    } else if (g_str_equal(pass, "sparse-scatters")) {
        split_sparse_scatters(function);
    } else if (g_str_equal(pass, "packed-sums") && widening.isa) {
        pack_sums(function, widening.isa->vector_bytes);
    } else if (g_str_equal(pass, "streaming")) {
        stream_outputs(function);
    } else if (g_str_equal(pass, "groups") && widening.isa) {
        group_stores(function, lanes);
        function = widen(function, &widening);
    } else {
        return EXIT_FAILURE;
    }
    ir_verify(module, pass);
    fputs(LLVMPrintValueToString(function), stdout);
    return EXIT_SUCCESS;
}
