// Preconditions a solve of stencils with the inverse of the whole box. It fills any rest of the box with
// zeros, multiplies each mode by a symbol, and drops that rest again.

#include "kernels/solver/step_turn.cl"
// Defines symbol_of(); spreads(), which is whether a channel's symbol varies; and FIRST, the component of
// channel 0.
#include "generated/step.cl"

INLINE cplx visit_mode(Mode mode, cplx fetched, cplx transformed, Turn* turn, MODE_ARGUMENTS) {
    return symbol_of(mode, STEP_PASSED) * transformed;
}

INLINE void map_cell(index_t cell, real* u, Turn* turn, CELL_ARGUMENTS) {
    // The box must see what a cut cell holds, and not its density. That can halve the iterations.
    const real volume = !ON_SURFACE && turn->first ? 1 / per_cell_weight(place_of_point(cell, mesh)) : 1;
    FOR_FIELDS(f) {
        if (turn->first)
            u[f] = IS_INSIDE(cell) ? (spreads(f) ? volume : 1) * VALUE(direction, FIRST + f, cell) : 0;
        if (turn->final) VALUE(result, FIRST + f, cell) = IS_INSIDE(cell) ? u[f] : 0;
    }
}
