// What the steps of a Schedule (engine/equations/schedule.hpp) share. Their formulas come from
// engine/codegen/schedule_code.cpp.
//
// Between walls a flux is a series of sines, and sin πm(i + ½)/N = (−1)^i cos π(N − m)(i + ½)/N. So the
// cosine transform serves, with the modes in reverse. `odd` has a bit for each axis with sines.

#include "kernels/solver/places.cl"
#include "kernels/solver/state.cl"
#if NOISY
#include "kernels/core/random.cl"
#endif

// Defines the type Uniforms.
#include "generated/uniforms.cl"

#define STEP_ARGUMENTS                                                                                     \
    global entry *state, global const entry *direction, global real *result, global real *kept_cells,      \
        global cplx *kept_modes, global const real *totals, global const int *mesh, int4 draw, real4 unit, \
        int4 highest, Uniforms uniforms
#define STEP_PASSED \
    state, direction, result, kept_cells, kept_modes, totals, mesh, draw, unit, highest, uniforms

// In an array of spectra, for a mode of field 0.
#define SPECTRUM(array, number, mode) array[(size_t)(number)*FIELD_MODES + (mode).index]

// The mode of a series that a transform has at that place, as one of field 0.
INLINE Mode series_mode(Mode place, uint odd) {
    const int x = (odd & 1) != 0 ? -place.x : place.x;
    const int y = (odd & 2) != 0 ? -place.y : place.y;
    const int z = (odd & 4) != 0 ? -place.z : place.z;
    return mode_of(x < 0 ? x + NX : x, y < 0 ? y + NY : y, z < 0 ? z + NZ : z, 0);
}

// The value, or 0 where the series has no such mode or dealiasing drops it.
INLINE cplx if_held(Mode mode, uint odd, int4 highest, cplx value) {
    const bool is_missing =
        ((odd & 1) != 0 && mode.x == 0) || ((odd & 2) != 0 && mode.y == 0) || ((odd & 4) != 0 && mode.z == 0);
    return !is_missing && is_kept(mode, highest) ? value : (cplx)(0, 0);
}
