// Dry air in a box 20 km wide and 10 km high. Its sides are periodic, and its floor and ceiling are walls.
#ifndef THERMAL_H
#define THERMAL_H

#include <heddle.h>

// Density, the two momenta, and density times potential temperature. All are departures from air at rest.
enum { DENSITY, X_MOMENTUM, Z_MOMENTUM, HEAT, QUANTITIES };
enum { HALO = 2, LEAST_ROWS = 2 * HALO };

// Indexed by row, quantity and column. Rows keep their numbers in the whole box, whichever rank has them.
typedef hd_array(double, 3) field;
typedef hd_array(double, 2) plane;

struct rest {
    double density, pressure;
};
typedef hd_array(struct rest, 1) profile;

// One rank's part: the rows from `first` up to `end`.
struct slab {
    long columns, rows, first, end;
    double cell;  // metres
    profile rest; // by half rows: 2k is the face below row k, and 2k + 1 its centre
    field state, stage, x_flux, z_flux;

    int below, above; // ranks, or MPI_PROC_NULL
    hd_queue *halo_queue;
    field outgoing, incoming; // pinned, with HALO rows for below and HALO for above
};

// dynamics.c
struct slab make_slab(long rows, int rank, int ranks);
void free_slab(struct slab *slab);
double longest_step(const struct slab *slab);
void advance(const struct slab *slab, double dt);
// This rank's share of the box's mass, in kg for each metre of depth.
double find_mass(const struct slab *slab);
// How much warmer than air at rest each of this rank's cells is, in kelvin. Gives an array on the host.
plane find_warmth(const struct slab *slab);

// halo.c
void open_halos(struct slab *slab, int rank, int ranks);
void close_halos(struct slab *slab);
// Brings the neighbours' rows into `q`, in the current queue.
void exchange_halos(const struct slab *slab, field q);

// output.c
struct output {
    const char *name;
    int file, time, warmth;
    size_t frames;
};
struct output open_output(const char *name, const struct slab *slab);
void write_frame(struct output *output, double time, plane warmth);
void close_output(const struct output *output);

#endif
