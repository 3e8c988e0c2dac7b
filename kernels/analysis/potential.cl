// The chemical potentials, for the views:   μ = f′(u) + L u.

#include "kernels/core/reduce.cl"
#include "kernels/solver/model.cl"
#include "kernels/solver/state.cl"

// A state becomes L times itself. With a mask it comes as GᵀG u.
kernel void apply_symbol(global entry* state, real4 unit, Terms terms) {
    const index_t i = get_global_id(0);
    if (i >= ENTRIES) return;
#if MASKED
    state[i] *= terms_of(i / POINTS, terms).kappa;
#else
    state[i] *= wave_of(mode_at(i), unit, terms).symbol;
#endif
}

// Completes μ of one field. Maxima: μ, −μ.
kernel void add_derivative(global Totals* groups, global real* restrict potentials,
                           global const real* restrict fields, global const real* restrict parameters,
                           int field) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, CELLS) {
        real u[FIELDS];
        FOR_FIELDS(f) u[f] = fields[f * CELLS + i];
        const real mu = potentials[field * CELLS + i] += bulk_derivative(field, u, parameters);
        add_to(&tally, 0, (real4)(mu, -mu, 0, 0));
    }
    finish_group(tally, shared, groups);
}
