// Linear combinations, inner products and the sizes of states (state.cl).

#include "kernels/core/reduce.cl"
#include "kernels/device/stencil/places.cl"
#include "kernels/solver/conjugates.cl"
#include "kernels/solver/state.cl"

typedef struct {
    real of[3 * 6];  // Mesa takes the wrong size for an argument with an array of arrays.
} Weights;
#define WEIGHT(sum, term) weights.of[6 * (sum) + (term)]

// Up to three sums of six terms, all read before any is written. A term of weight 0 does not count, and the
// first, as the largest, is added last.
kernel void combine(int sums, Weights weights, global entry* x, global entry* y, global entry* z,
                    global const entry* a, global const entry* b, global const entry* c,
                    global const entry* d, global const entry* e, global const entry* f) {
    const index_t i = get_global_id(0);
    if (i >= ENTRIES) return;
#define TERM(array, k) (WEIGHT(0, k) != 0 || WEIGHT(1, k) != 0 || WEIGHT(2, k) != 0 ? array[i] : (entry)(0))
    const entry terms[6] = {TERM(a, 0), TERM(b, 1), TERM(c, 2), TERM(d, 3), TERM(e, 4), TERM(f, 5)};
    UNROLLED(n, 3) {
        entry total = 0;
        UNROLLED(k, 6) total += WEIGHT(n, 5 - k) != 0 ? WEIGHT(n, 5 - k) * terms[5 - k] : (entry)(0);
        if (n < sums) (n == 0 ? x : n == 1 ? y : z)[i] = total;
    }
}

#define FIELD_ENTRIES (ENTRIES / FIELDS)

// Sums: a·a, a·b, a·c, b·b, with each field multiplied by its weight.
kernel void total_products(global Totals* groups, global const entry* a, global const entry* b,
                           global const entry* c, global const real* weights, global const uchar* mesh) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    for (int field = 0; field < FIELDS; ++field) {
        const real weight = FIELDS > 1 ? weights[field] : 1;
        TALLY_SHARE_OF(&tally, place, FIELD_ENTRIES, get_group_id(0), get_num_groups(0), {
            const size_t i = (size_t)field * FIELD_ENTRIES + place;
            const entry x = weight * a[i];
            const entry y = weight * b[i];
            terms[0] = entry_product(place, x, x, mesh);
            terms[1] = entry_product(place, x, y, mesh);
            terms[2] = entry_product(place, x, weight * c[i], mesh);
            terms[3] = entry_product(place, y, y, mesh);
            UNROLLED(k, 4) candidates[k] = 0;
        })
    }
    finish_group(tally, shared, groups);
}

// Each field has an equal number of the groups.
#define SHARES ((uint)get_num_groups(0) / FIELDS)
#define OWN_FIELD ((uint)get_group_id(0) / SHARES)
#define FOR_FIELD_SHARE(i, count) FOR_SHARE_OF(i, count, (uint)get_group_id(0) % SHARES, SHARES)

// For a, b, c and b − d, each less a reference value that keeps a large mean out of the squares: its first
// cell inside, or in a spectrum its mean. The first half of the groups' totals has the mean squares as sums.
// The second has the means as sums, and the references as maxima.
kernel void total_sizes(global Totals* groups, global const entry* a, global const entry* b,
                        global const entry* c, global const entry* d, global const uchar* mesh) {
    local Totals shared[GROUP];
    Tally squares = empty_tally();
    Tally means = empty_tally();
    const index_t first = OWN_FIELD * FIELD_ENTRIES;
#if STENCILS
    const index_t j = first + FIRST_INSIDE;
    const real reference[4] = {a[j], b[j], c[j], b[j] - d[j]};
    means.totals.top = vload4(0, reference);
    // A GPU reads each value once. A CPU's second sweep finds its short share in the cache.
    UNROLLED(sweep, (GROUP > 1 ? 1 : 2)){TALLY_SHARE_OF(
        sweep == 0 ? &squares : &means, place, CELLS, (uint)get_group_id(0) % SHARES, SHARES,
        {
            const size_t i = first + place;
            terms[0] = a[i];
            terms[1] = b[i];
            terms[2] = c[i];
            terms[3] = b[i] - d[i];
            UNROLLED(k, 4) terms[k] = IS_INSIDE(place) ? terms[k] - reference[k] : 0;
            if (GROUP > 1) add_to(&means, vload4(0, terms) * (REAL(1.0) / (real)DOMAIN_CELLS), -INFINITY);
            UNROLLED(k, 4) terms[k] *= (sweep == 0 ? terms[k] : 1) * (REAL(1.0) / (real)DOMAIN_CELLS);
            UNROLLED(k, 4) candidates[k] = -INFINITY;
        })}
#else
    FOR_FIELD_SHARE(place, FIELD_ENTRIES) {
        const index_t i = first + place;
        const Mode mode = mode_at(i);
        const cplx change = b[i] - d[i];
        if (is_mean(mode)) {
            means.totals.top = (real4)(a[i].x, b[i].x, c[i].x, change.x);
        } else {
            const real4 powers =
                (real4)(norm_squared(a[i]), norm_squared(b[i]), norm_squared(c[i]), norm_squared(change));
            add_to(&squares, multiplicity(mode) * powers, 0);
        }
    }
#endif
    finish_group(squares, shared, groups);
    barrier(CLK_LOCAL_MEM_FENCE);
    finish_group(means, shared, groups + get_num_groups(0));
}

// Maxima: −u and u. The NaN outside a mask is never the greater.
kernel void total_ranges(global Totals* groups, global const real* restrict fields) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_FIELD_SHARE(i, CELLS) {
        const real u = fields[OWN_FIELD * CELLS + i];
        add_to(&tally, 0, (real4)(-u, u, 0, 0));
    }
    finish_group(tally, shared, groups);
}

#if !STENCILS
// Sets each mode to 0 whose size is below its field's threshold, but for the mean.
kernel void drop_small_modes(global cplx* spectra, global const real* thresholds) {
    const index_t i = get_global_id(0);
    if (i >= MODES) return;
    const Mode mode = mode_at(i);
    if (!is_mean(mode) && fabs(spectra[i].x) + fabs(spectra[i].y) < thresholds[mode.field]) spectra[i] = 0;
}
#endif

// Makes spectra those of real fields.
kernel void make_real(global cplx* spectra) {
    const Mode mode = mode_at(get_global_id(0));
    const index_t other = conjugate_place(mode);
    if (get_global_id(0) >= FIELD_MODES || other < mode.index || other >= MODES) return;
    FOR_FIELDS(f)
    write_pair(spectra + f * FIELD_MODES, mode, other, read_pair(spectra + f * FIELD_MODES, mode, other),
               false);
}
