// The first rank writes each frame to NAME.nc, and as a picture to NAME-FRAME.bmp.
#include "../picture.h"
#include "thermal.h"

#include <errno.h>
#include <limits.h>
#include <mpi.h>
#include <netcdf.h>
#include <string.h>

// NetCDF's status is its own if negative, and an errno if positive.
static void check(const struct output *output, int status) {
    if (status == NC_NOERR) return;
    fprintf(stderr, "thermal: cannot write %s: %s\n", output->name, nc_strerror(status));
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static int define(const struct output *output, const char *name, const char *units, int rank, const int *dimensions) {
    int variable = 0;
    check(output, nc_def_var(output->file, name, NC_DOUBLE, rank, dimensions, &variable));
    check(output, nc_put_att_text(output->file, variable, "units", strlen(units), units));
    return variable;
}

static void write_centres(const struct output *output, int variable, size_t count, double cell) {
    for (size_t k = 0; k < count; k++)
        check(output, nc_put_var1_double(output->file, variable, &k, &(double){((double)k + 0.5) * cell}));
}

struct output open_output(const char *name, const struct slab *slab) {
    struct output output = {.name = name};
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s.nc", name) >= PATH_MAX) check(&output, ENAMETOOLONG);
    int dimensions[3];
    check(&output, nc_create(path, NC_CLOBBER | NC_64BIT_OFFSET, &output.file));
    check(&output, nc_def_dim(output.file, "time", NC_UNLIMITED, &dimensions[0]));
    check(&output, nc_def_dim(output.file, "z", slab->rows, &dimensions[1]));
    check(&output, nc_def_dim(output.file, "x", slab->columns, &dimensions[2]));
    output.time = define(&output, "time", "s", 1, &dimensions[0]);
    int z = define(&output, "z", "m", 1, &dimensions[1]), x = define(&output, "x", "m", 1, &dimensions[2]);
    output.warmth = define(&output, "theta_perturbation", "K", 3, dimensions);
    check(&output, nc_enddef(output.file));
    write_centres(&output, z, slab->rows, slab->cell);
    write_centres(&output, x, slab->columns, slab->cell);
    return output;
}

void write_frame(struct output *output, double time, plane warmth) {
    size_t start[] = {output->frames, 0, 0}, count[] = {1, warmth.extent[0], warmth.extent[1]};
    check(output, nc_put_var1_double(output->file, output->time, start, &time));
    check(output, nc_put_vara_double(output->file, output->warmth, start, count, warmth.data));
    check(output, nc_sync(output->file));

    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s-%02zu.bmp", output->name, output->frames++);
    if (!draw(path, warmth.data, warmth.extent[1], warmth.extent[0], 3)) check(output, errno);
}

void close_output(const struct output *output) { check(output, nc_close(output->file)); }
