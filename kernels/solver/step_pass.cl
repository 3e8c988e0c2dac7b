// A step of a Schedule (steps.cl) that has transforms, as a pass.

#include "kernels/solver/step_turn.cl"

// Defines load_mode(), at_point() and store_mode(). A mode's field is the number of its channel.
#include "generated/step.cl"

INLINE cplx visit_mode(Mode mode, cplx fetched, cplx transformed, Turn* turn, MODE_ARGUMENTS) {
    if (turn->first) return load_mode(mode, STEP_PASSED);
    store_mode(mode, transformed, STEP_PASSED);
    return 0;
}

INLINE void map_cell(index_t cell, real* u, Turn* turn, CELL_ARGUMENTS) {
    at_point(cell, u, STEP_PASSED);
}
