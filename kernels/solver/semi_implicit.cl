// One semi-implicit step of a system in diagonal form (waves.cl), as a pass:
//
//     û ← û − (a (FFT(N(u)) + L û) − noise) / (1 + a (L + S)).
//
// Written as an increment, it leaves the mean of a conserved field untouched to the last bit.
// Modes beyond `highest` are dropped on the way into N and out of it.

#include "kernels/device/fft/turn.cl"
#include "kernels/solver/waves.cl"

#if NOISY
#include "kernels/solver/noise.cl"
#define MODE_ARGUMENTS global cplx *restrict state, int4 draw, WAVE_ARGUMENTS
#define MODE_PASSED state, draw, WAVES_PASSED
#else
#define MODE_ARGUMENTS global cplx *restrict state, WAVE_ARGUMENTS
#define MODE_PASSED state, WAVES_PASSED
#endif

INLINE cplx fetch_mode(Mode mode, Turn* turn, MODE_ARGUMENTS) {
    return state[mode.index];
}

INLINE cplx visit_mode(Mode mode, cplx u, cplx df, Turn* turn, MODE_ARGUMENTS) {
    const bool first = turn->first;
    const Wave wave = wave_of(mode, unit, waves);
    const real denominator = 1 + wave.a * (wave.symbol + wave.damping);
    cplx stepped = u - wave.a / denominator * (df + wave.symbol * u);
#if NOISY
    if (!first) stepped += mode_noise(mode, wave.variance, draw) / denominator;
#endif
    const cplx next = !is_kept(mode, highest) ? (cplx)(0, 0) : first ? u : stepped;
    if (!first) state[mode.index] = next;
    return next;
}

#if WITH_CELLS
#include "generated/local.cl"

#define CELL_ARGUMENTS Locals locals
#define CELL_PASSED locals

INLINE void map_cell(index_t cell, real* u, Turn* turn, CELL_ARGUMENTS) {
    to_local_parts(cell, u, locals);
}
#endif
