// One semi-implicit step, as a pass. With a = Δt M k^2s, and L as in terms.cl,
//
//     û ← û − (a (FFT(f′(u)) + L û) − noise) / (1 + a (L + S)).
//
// Written as an increment, it leaves the mean of a conserved field untouched to the last bit.
// Modes beyond `highest` are dropped on the way into f′ and out of it.

#include "kernels/solver/model.cl"

#if NOISY
#define MODE_ARGUMENTS global cplx *restrict state, int4 draw, TERM_ARGUMENTS
#define MODE_PASSED state, draw, TERMS_PASSED
#else
#define MODE_ARGUMENTS global cplx *restrict state, TERM_ARGUMENTS
#define MODE_PASSED state, TERMS_PASSED
#endif
#define CELL_ARGUMENTS global const real* restrict parameters
#define CELL_PASSED parameters

INLINE cplx fetch_mode(Mode mode, MODE_ARGUMENTS) {
    return state[mode.index];
}

INLINE cplx visit_mode(Mode mode, cplx u, cplx df, bool first, MODE_ARGUMENTS) {
    const Wave wave = wave_of(mode, unit, terms);
    const real denominator = 1 + wave.a * (wave.symbol + wave.own.damping);
    cplx stepped = u - wave.a / denominator * (df + wave.symbol * u);
#if NOISY
    if (!first) stepped += mode_noise(mode, wave, draw) / denominator;
#endif
    const cplx next = !is_kept(mode, highest) ? (cplx)(0, 0) : first ? u : stepped;
    if (!first) state[mode.index] = next;
    return next;
}

INLINE void map_cell(index_t cell, real* u, CELL_ARGUMENTS) {
    to_derivatives(u, parameters);
}
