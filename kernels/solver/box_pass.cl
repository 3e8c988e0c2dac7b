// Preconditions a solve in a mask with the inverse of the whole box. It fills the rest of the box with zeros,
// multiplies each mode by a symbol, and drops that rest again. Here `mesh` has the point of each cell.

#include "kernels/solver/step_turn.cl"
// Defines symbol_of(), and FIRST, the component of channel 0.
#include "generated/step.cl"

INLINE cplx visit_mode(Mode mode, cplx fetched, cplx transformed, Turn* turn, MODE_ARGUMENTS) {
    return symbol_of(mode, STEP_PASSED) * transformed;
}

INLINE void map_cell(index_t cell, real* u, Turn* turn, CELL_ARGUMENTS) {
    const int point = mesh[cell];
    FOR_FIELDS(f) {
        if (turn->first) u[f] = point < 0 ? 0 : VALUE(direction, FIRST + f, point);
        if (turn->final && point >= 0) VALUE(result, FIRST + f, point) = u[f];
    }
}
