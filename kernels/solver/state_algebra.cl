// Linear combinations, inner products and the largest value of states (state.cl).

#include "kernels/core/reduce.cl"
#include "kernels/solver/conjugates.cl"
#include "kernels/solver/state.cl"

// `sum` may be one of the terms. One of weight 0 is not read, and the first, as the largest, is added last.
kernel void combine(global entry* sum, real4 weights, global const entry* a, global const entry* b,
                    global const entry* c, global const entry* d) {
    const index_t i = get_global_id(0);
    if (i >= ENTRIES) return;
    entry total = 0;
    if (weights.w != 0) total += weights.w * d[i];
    if (weights.z != 0) total += weights.z * c[i];
    if (weights.y != 0) total += weights.y * b[i];
    if (weights.x != 0) total += weights.x * a[i];
    sum[i] = total;
}

// Sums: a·a, a·b, a·c, b·b.
kernel void total_products(global Totals* groups, global const entry* a, global const entry* b,
                           global const entry* c) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, ENTRIES) {
        add_to(&tally,
               (real4)(entry_product(i, a[i], a[i]), entry_product(i, a[i], b[i]),
                       entry_product(i, a[i], c[i]), entry_product(i, b[i], b[i])),
               0);
    }
    finish_group(tally, shared, groups);
}

// Maximum: |u|. The NaN outside a mask is never the greater.
kernel void largest_cell(global Totals* groups, global const real* restrict fields) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, CELLS * FIELDS) add_to(&tally, 0, fabs(fields[i]));
    finish_group(tally, shared, groups);
}

// Makes spectra those of real fields.
kernel void make_real(global cplx* spectra) {
    const Mode mode = mode_at(get_global_id(0));
    const index_t other = conjugate_place(mode);
    if (get_global_id(0) >= FIELD_MODES || other < mode.index || other >= MODES) return;
    FOR_FIELDS(f)
    write_pair(spectra + f * FIELD_MODES, mode, other, read_pair(spectra + f * FIELD_MODES, mode, other),
               false);
}
