// The compressible Euler equations with gravity, by finite volumes. Values at a face are interpolated to fourth order,
// a fourth-derivative viscosity damps the shortest waves, and time advances by Wicker and Skamarock's three stages.
#include "thermal.h"

#include <math.h>

static const double height = 10000, gravity = 9.8, gas_constant = 287, heat_capacity = 1004;
static const double ground_pressure = 1e5, rest_temperature = 300;
static const double damping = 2; // m/s

// Hydrostatic balance at a constant potential temperature.
static struct rest rest_at(double z) {
    double exner = 1 - gravity * z / (heat_capacity * rest_temperature);
    double pressure = ground_pressure * pow(exner, heat_capacity / gas_constant);
    return (struct rest){pressure / (gas_constant * rest_temperature * exner), pressure};
}

// 3 K at the centre, which is at x = 0 and 2 km up, and falling to nothing 2 km from there.
static double bubble(double x, double z) {
    double distance = fmin(1, hypot(x, z - 2000) / 2000);
    return 1.5 * (1 + cos(M_PI * distance));
}

// Sets a cell, and its periodic image in the halo if it has one.
static void store(field q, long k, int quantity, long i, double value) {
    long columns = hd_array_end(q, 2) - HALO;
    hd_at(q, k, quantity, i) = value;
    if (i < HALO) hd_at(q, k, quantity, i + columns) = value;
    if (i >= columns - HALO) hd_at(q, k, quantity, i - columns) = value;
}

struct slab make_slab(long rows, int rank, int ranks) {
    struct slab s = {.columns = 2 * rows, .rows = rows, .cell = height / (double)rows};
    s.first = rows * rank / ranks;
    s.end = rows * (rank + 1) / ranks;
    hd_indices all_rows = hd_span(s.first - HALO, s.end + HALO), all_columns = hd_span(-HALO, s.columns + HALO);
    s.state = hd_array_new(field, "state", HD_DEVICE, all_rows, QUANTITIES, all_columns);
    s.stage = hd_array_new(field, "stage", HD_DEVICE, all_rows, QUANTITIES, all_columns);
    s.x_flux = hd_array_new(field, "x_flux", HD_DEVICE, hd_span(s.first, s.end), QUANTITIES, s.columns + 1);
    s.z_flux = hd_array_new(field, "z_flux", HD_DEVICE, hd_bounds(s.first, s.end), QUANTITIES, s.columns);

    // The start is worked out on the host, with the functions that kernels use too.
    hd_scoped profile rest = hd_array_new(profile, "rest", HD_HOST, hd_bounds(2 * s.first, 2 * s.end));
    for (long half = 2 * s.first; half <= 2 * s.end; half++) hd_at(rest, half) = rest_at((double)half * s.cell / 2);
    s.rest = hd_array_clone(profile, rest, HD_DEVICE);
    hd_scoped field start = hd_array_new(field, "start", HD_HOST, all_rows, QUANTITIES, all_columns);
    hd_fill(start.data, hd_array_size(start), 0.0);
    for (long k = s.first; k < s.end; k++)
        for (long i = 0; i < s.columns; i++) {
            double warmth = bubble(((double)(i - s.columns / 2) + 0.5) * s.cell, ((double)k + 0.5) * s.cell);
            store(start, k, HEAT, i, hd_at(rest, 2 * k + 1).density * warmth);
        }
    hd_array_copy(s.state, start);

    open_halos(&s, rank, ranks);
    return s;
}

void free_slab(struct slab *slab) {
    close_halos(slab);
    hd_array_release(slab->rest);
    hd_array_release(slab->state);
    hd_array_release(slab->stage);
    hd_array_release(slab->x_flux);
    hd_array_release(slab->z_flux);
}

// With sound at 350 m/s, the method is stable up to about cell / 390.
double longest_step(const struct slab *slab) { return slab->cell / 500; }

// Sets the flux through a face from the four cells across it. `normal` is the momentum that points through the face.
static void set_flux(field flux, long k, long i, double cells[QUANTITIES][4], int normal, struct rest rest) {
    double face[QUANTITIES];
    for (int v = 0; v < QUANTITIES; v++) face[v] = (7 * (cells[v][1] + cells[v][2]) - (cells[v][0] + cells[v][3])) / 12;
    face[DENSITY] += rest.density;
    face[HEAT] += rest.density * rest_temperature;
    double compression = face[HEAT] / (rest.density * rest_temperature), speed = face[normal] / face[DENSITY];
    double pressure = rest.pressure * (pow(compression, heat_capacity / (heat_capacity - gas_constant)) - 1);
    for (int v = 0; v < QUANTITIES; v++) {
        double third_difference = (cells[v][3] - cells[v][0]) - 3 * (cells[v][2] - cells[v][1]);
        hd_at(flux, k, v, i) = speed * face[v] + (v == normal ? pressure : 0) + damping * third_difference;
    }
}

static void find_x_fluxes(struct slab s, field q) {
    hd_for(k, s.first, s.end)
        hd_for(i, s.columns + 1) {
            double cells[QUANTITIES][4];
            for (int v = 0; v < QUANTITIES; v++)
                for (int c = 0; c < 4; c++) cells[v][c] = hd_at(q, k, v, i - HALO + c);
            set_flux(s.x_flux, k, i, cells, X_MOMENTUM, hd_at(s.rest, 2 * k + 1));
        }
}

// Beyond a wall lies the mirror image of the air, so no mass passes through it.
static void find_z_fluxes(struct slab s, field q, long first_face, long end_face) {
    hd_for(k, first_face, end_face)
        hd_for(i, s.columns) {
            double cells[QUANTITIES][4];
            for (int c = 0; c < 4; c++) {
                long row = k - HALO + c, image = row < 0 ? -1 - row : row >= s.rows ? 2 * s.rows - 1 - row : row;
                for (int v = 0; v < QUANTITIES; v++) cells[v][c] = hd_at(q, image, v, i);
                if (image != row) cells[Z_MOMENTUM][c] *= -1;
            }
            set_flux(s.z_flux, k, i, cells, Z_MOMENTUM, hd_at(s.rest, 2 * k));
        }
}

// The main queue does the faces that need only this rank's rows, while the other fetches the halos and does the rest.
// The two overlap on a GPU. On the cpu device a launch returns only when it is done, so there they take turns.
static void find_fluxes(const struct slab *s, field q) {
    hd_event *q_is_ready = hd_event_record();
    hd_queue_after(s->halo_queue, q_is_ready);
    find_x_fluxes(*s, q);
    find_z_fluxes(*s, q, s->first + HALO, s->end + 1 - HALO);

    hd_queue *main_queue = hd_use_queue(s->halo_queue);
    exchange_halos(s, q);
    find_z_fluxes(*s, q, s->first, s->first + HALO);
    find_z_fluxes(*s, q, s->end + 1 - HALO, s->end + 1);
    hd_event *edges_are_ready = hd_event_record();

    hd_use_queue(main_queue);
    hd_queue_after(main_queue, edges_are_ready);
    hd_event_free(q_is_ready);
    hd_event_free(edges_are_ready);
}

// Sets `to` to the state plus dt times the rate of change of `from`.
static void take_stage(struct slab s, field to, field from, double dt) {
    find_fluxes(&s, from);
    double per_cell = 1 / s.cell;
    hd_for(k, s.first, s.end)
        hd_for(i, s.columns) {
            double weight = gravity * hd_at(from, k, DENSITY, i);
            for (int v = 0; v < QUANTITIES; v++) {
                double inflow = (hd_at(s.x_flux, k, v, i) - hd_at(s.x_flux, k, v, i + 1)) +
                                (hd_at(s.z_flux, k, v, i) - hd_at(s.z_flux, k + 1, v, i));
                double rate = inflow * per_cell - (v == Z_MOMENTUM ? weight : 0);
                store(to, k, v, i, hd_at(s.state, k, v, i) + dt * rate);
            }
        }
}

void advance(const struct slab *slab, double dt) {
    hd_region("step");
    take_stage(*slab, slab->stage, slab->state, dt / 3);
    take_stage(*slab, slab->stage, slab->stage, dt / 2);
    take_stage(*slab, slab->state, slab->stage, dt);
}

double find_mass(const struct slab *slab) {
    struct slab s = *slab;
    double sum = 0;
    hd_reduce(+, sum) hd_for(k, s.first, s.end) hd_for(i, s.columns) {
        sum += hd_at(s.rest, 2 * k + 1).density + hd_at(s.state, k, DENSITY, i);
    }
    return sum * s.cell * s.cell;
}

plane find_warmth(const struct slab *slab) {
    struct slab s = *slab;
    hd_scoped plane warmth = hd_array_new(plane, "warmth", HD_DEVICE, hd_span(s.first, s.end), s.columns);
    hd_for(k, s.first, s.end)
        hd_for(i, s.columns) {
            double density = hd_at(s.state, k, DENSITY, i), whole_density = hd_at(s.rest, 2 * k + 1).density + density;
            hd_at(warmth, k, i) = (hd_at(s.state, k, HEAT, i) - rest_temperature * density) / whole_density;
        }
    return hd_array_clone(plane, warmth, HD_HOST);
}
