// The first pass of a spectral right-hand side (rhs.cl):
//
//     μ̂ = FFT(f′(u)) + L û,     or for a direction x,     FFT(f″ x) + L x̂.

#include "kernels/solver/rhs.cl"

#define MODE_ARGUMENTS global cplx *restrict input, global cplx *restrict potential, TERM_ARGUMENTS
#define MODE_PASSED input, potential, TERMS_PASSED
#define CELL_ARGUMENTS                                                    \
    int task, global real *restrict kept, global real *restrict mobility, \
        global real *restrict mobility_change, global const real *restrict parameters
#define CELL_PASSED task, kept, mobility, mobility_change, parameters

INLINE cplx fetch_mode(Mode mode, MODE_ARGUMENTS) {
    return input[mode.index];
}

INLINE cplx visit_mode(Mode mode, cplx u, cplx local_part, bool first, MODE_ARGUMENTS) {
    if (first) return is_kept(mode, highest) ? u : (input[mode.index] = 0);
    return potential[mode.index] =
               is_kept(mode, highest) ? local_part + wave_of(mode, unit, terms).symbol * u : (cplx)(0, 0);
}

INLINE void map_cell(index_t cell, real* u, CELL_ARGUMENTS) {
    local_potential(task, cell, CELLS, u, kept, mobility, mobility_change, parameters);
}
