// Linear combinations, inner products and the largest value of states (state.cl).

#include "kernels/core/reduce.cl"
#include "kernels/solver/conjugates.cl"
#include "kernels/solver/state.cl"

typedef struct {
    real of[3 * 5];  // Mesa takes the wrong size for an argument with an array of arrays.
} Weights;
#define WEIGHT(sum, term) weights.of[5 * (sum) + (term)]

// Up to three sums of five terms, all read before any is written. A term of weight 0 does not count, and the
// first, as the largest, is added last.
kernel void combine(int sums, Weights weights, global entry* x, global entry* y, global entry* z,
                    global const entry* a, global const entry* b, global const entry* c,
                    global const entry* d, global const entry* e) {
    const index_t i = get_global_id(0);
    if (i >= ENTRIES) return;
#define TERM(array, k) (WEIGHT(0, k) != 0 || WEIGHT(1, k) != 0 || WEIGHT(2, k) != 0 ? array[i] : (entry)(0))
    const entry terms[5] = {TERM(a, 0), TERM(b, 1), TERM(c, 2), TERM(d, 3), TERM(e, 4)};
    UNROLLED(n, 3) {
        entry total = 0;
        UNROLLED(k, 5) total += WEIGHT(n, 4 - k) != 0 ? WEIGHT(n, 4 - k) * terms[4 - k] : (entry)(0);
        if (n < sums) (n == 0 ? x : n == 1 ? y : z)[i] = total;
    }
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
