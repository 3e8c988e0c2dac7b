// What the steps of a Schedule (engine/compiler/schedule/schedule.hpp) share. Their formulas come from
// engine/compiler/codegen/schedule_code.cpp.
//
// Between walls a flux is a series of sines, and sin πm(i + ½)/N = (−1)^i cos π(N − m)(i + ½)/N. So the
// cosine transform serves, with the modes in reverse. `odd` has a bit for each axis with sines.

#include "kernels/device/stencil/places.cl"
#include "kernels/solver/state.cl"
#if NOISY
#include "kernels/core/random.cl"
#endif

// Defines the type Uniforms.
#include "generated/uniforms.cl"

#define STEP_ARGUMENTS                                                                                      \
    global entry *state, global const entry *direction, global const entry *solutions, global real *result, \
        global real *kept_cells, global cplx *kept_modes, global const real *totals,                        \
        global const uchar *mesh, global const real *ghosts, int4 draw, real4 unit, int4 highest,           \
        Uniforms uniforms
#define STEP_PASSED                                                                                         \
    state, direction, solutions, result, kept_cells, kept_modes, totals, mesh, ghosts, draw, unit, highest, \
        uniforms

// The ghost planes of a step's input with that number.
#define GHOSTS(number) (ghosts + (size_t)(number)*2 * GHOST_PLANES * PLANE_CELLS)

// In an array of spectra, for a mode of field 0.
#define SPECTRUM(array, number, mode) array[(size_t)(number)*FIELD_MODES + (mode).index]

// Sines have no mode 0, and keep their mode N in its place.
INLINE Mode as_series(Mode mode, uint odd) {
    if ((odd & 1) != 0 && mode.x == 0) mode.x = NX;
    if ((odd & 2) != 0 && mode.y == 0) mode.y = NY;
    if ((odd & 4) != 0 && mode.z == 0) mode.z = NZ;
    return mode;
}

// The mode of a series that a transform has at that place, as one of field 0.
INLINE Mode series_mode(Mode place, uint odd) {
    const int x = (odd & 1) != 0 ? -place.x : place.x;
    const int y = (odd & 2) != 0 ? -place.y : place.y;
    const int z = (odd & 4) != 0 ? -place.z : place.z;
    return as_series(mode_of(x < 0 ? x + NX : x, y < 0 ? y + NY : y, z < 0 ? z + NZ : z, 0), odd);
}

// The value, or 0 where dealiasing drops it. Mode N of the sines goes with mode N − 1.
INLINE cplx if_held(Mode mode, uint odd, int4 highest, cplx value) {
    mode.x -= (odd & 1) != 0 && mode.x == NX ? 1 : 0;
    mode.y -= (odd & 2) != 0 && mode.y == NY ? 1 : 0;
    mode.z -= (odd & 4) != 0 && mode.z == NZ ? 1 : 0;
    return is_kept(mode, highest) ? value : (cplx)(0, 0);
}
