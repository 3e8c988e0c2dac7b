// What is reported about each field of a state:
//
//     F = ΔV Σ f(u) + (V/2) Σ L(k) |û|²,     the mean and the extremes of u,
//     the mean of |û|² over each shell  s − ½ ≤ |k|/Δk < s + ½,   s = 1, 2, …
//
// Any other part of F comes from a Schedule.

#include "kernels/core/reduce.cl"
#include "kernels/device/stencil/places.cl"

// Defines the type Uniforms, energy_symbol(), which is L, and local_figures(): f, max(f″, 0), the least
// argument of a logarithm, and the size of f's terms.
#include "generated/meter.cl"

// Sums: f, the scale of its round-off, u, max(f″, 0). Maxima: u, −u, minus the least argument of a
// logarithm, and with JUMPS the jump to a neighbour. That argument and f go with the first field.
INLINE void cell_figures(size_t i, real* terms, real* candidates, int field, global const real* values,
                         global const uchar* mesh, Uniforms uniforms) {
    const real own = VALUE(values, field, i);
    const real4 figures = local_figures(field, i, values, mesh, uniforms);
    const real found[8] = {
        figures.x, fabs(figures.x) + figures.w / 1000, own, figures.y, own, -own, -figures.z, 0};
    const bool is_inside = IS_INSIDE(i);
    UNROLLED(k, 4)
    terms[k] = is_inside ? WEIGHT_OF(i) * found[k] : 0, candidates[k] = is_inside ? found[4 + k] : -INFINITY;
#if JUMPS
    // Jumps across the ends of the slab are left out.
    const index_t strides[3] = {1, NX, (index_t)NX * NY};
    UNROLLED(axis, AXES) {
        const index_t next = i + strides[axis];
        const bool counts = next < CELLS &&
                            (!MASKED || FACE_IN_PLACE(FLAGS_OF(FIRST_CELL + i), 2 * axis + 1) != 0) &&
                            (axis == AXES - 1 || next / strides[axis] % SIZE_ALONG(axis) != 0);
        const real jump = counts ? fabs(VALUE(values, field, i + strides[axis]) - own) : 0;
        candidates[3] = jump > candidates[3] ? jump : candidates[3];
    }
#endif
}

// Sum: L |û|². Maximum: |û|² away from k = 0.
INLINE void total_modes(Tally* tally, int field, uint group, global const cplx* restrict spectra, real4 unit,
                        Uniforms uniforms) {
    FOR_SHARE_OF(i, FIELD_MODES, group, SHARES) {
        const Mode mode = mode_at(field * FIELD_MODES + i);
        const real power = is_mean(mode) ? 0 : norm_squared(spectra[mode.index]);
        add_to(tally, (real4)(multiplicity(mode) * energy_symbol(mode, unit, uniforms) * power, 0, 0, 0),
               mirror_images(mode) * power);
    }
}

// The first mx ≥ 0 in a shell or beyond it, on a row whose other components contribute `rest` to (k/Δk)².
// Neighbouring shells get their common edge from this one function, so each mode is in exactly one.
INLINE uint shell_start(uint shell, real rest, real spacing) {
    const real radius = shell - REAL(0.5);
    return (uint)fmin(ceil(sqrt(fmax(fma(radius, radius, -rest), 0)) / spacing), WALL_X ? NX : NX / 2 + 1);
}

// SLICES groups walk the rows of one shell, so no atomics are needed. `spacing` is mode 1 over Δk along each
// axis. Sums: |û|² δⁿ for n = 0 to 3, where δ = |k|/Δk − s. It returns the work-item's number of modes.
INLINE ulong total_shell(Tally* tally, int field, uint shell, uint slice, global const cplx* restrict spectra,
                         real4 spacing) {
    const int reach_y = (int)fmin((shell + REAL(0.5)) / spacing.y, NY);
    const int reach_z = (int)fmin((shell + REAL(0.5)) / spacing.z, NZ);
    const uint rows_y = min((WALL_Y ? 1 : 2) * reach_y + 1, NY);
    const uint rows_z = min((WALL_Z ? 1 : 2) * reach_z + 1, NZ);
    ulong count = 0;
    for (index_t row = slice * GROUP + get_local_id(0); row < (index_t)rows_y * rows_z;
         row += SLICES * GROUP) {
        const uint iy = (row % rows_y + NY - (WALL_Y ? 0 : rows_y / 2)) % NY;
        const uint iz = (row / rows_y + NZ - (WALL_Z ? 0 : rows_z / 2)) % NZ;
        const real rest = wavenumber_squared(mode_of(0, iy, iz, 0), spacing);
        const uint end = own_below(shell_start(shell + 1, rest, spacing.x));
        for (uint own = own_below(shell_start(shell, rest, spacing.x)); own < end; ++own) {
            const uint ix = own_mode_x(own);
            const Mode mode = mode_of(ix, iy, iz, field);
            const uint modes = WALL_X || ix == 0 || 2 * ix == NX ? 1 : 2;
            const real power = modes * mirror_images(mode) * norm_squared(spectra[mode.index]);
            const real offset = sqrt(rest + ix * spacing.x * (ix * spacing.x)) - shell;
            add_to(tally, power * (real4)(1, offset, offset * offset, offset * offset * offset), 0);
            count += modes;
        }
    }
    return count;
}

// Each group leaves its totals at its own number, counted on from `start`. First come the slices of the
// shells of every field, with their number of modes as the first maximum. Then come SHARES of the modes of
// each, and as many of the cells.
kernel void measure(global Totals* results, int start, global const real* restrict values,
                    global const uchar* restrict mesh, global const cplx* restrict spectra, real4 unit,
                    real4 spacing, int shells, Uniforms uniforms) {
    local Totals shared[GROUP];
    const uint group = start + get_group_id(0);
    const int share = group - shells * SLICES * FIELDS;
    Tally tally = empty_tally();
    Tally modes = empty_tally();
    if (share < 0) {
        modes.totals.sum = (real)total_shell(&tally, group / SLICES / shells, group / SLICES % shells + 1,
                                             group % SLICES, spectra, spacing);
    } else if (share < SHARES * FIELDS) {
        total_modes(&tally, share / SHARES, share % SHARES, spectra, unit, uniforms);
    } else {
        const int field = share / SHARES - FIELDS;
        TALLY_SHARE_OF(&tally, i, CELLS, share % SHARES, SHARES,
                       cell_figures(i, terms, candidates, field, values, mesh, uniforms))
    }
    Totals totals = group_totals(tally, shared);
    barrier(CLK_LOCAL_MEM_FENCE);
    const real count = group_totals(modes, shared).sum.x;
    if (share < 0) totals.top.x = count;
    if (get_local_id(0) == 0) results[group] = totals;
}

#if MASKED
// A masked field less its mean, scaled so that S is per volume of the domain.
kernel void centre_field(global real* restrict centred, global const real* restrict values,
                         global const uchar* restrict mesh, int field, real mean) {
    const index_t point = get_global_id(0);
    if (point < CELLS && IS_INSIDE(point))
        VALUE(centred, field, point) =
            (VALUE(values, field, point) - mean) * sqrt(BOX_CELLS / (real)DOMAIN_CELLS);
}
#endif

// A cell beyond the last is in another slab, and reads as 0.
kernel void read_probes(global real* restrict results, int start, global const real* restrict fields,
                        global const ulong* restrict cells, int count) {
    const int i = get_global_id(0);
    if (i < count * FIELDS)
        results[start + i] = cells[i % count] < CELLS ? fields[i / count * CELLS + cells[i % count]] : 0;
}
