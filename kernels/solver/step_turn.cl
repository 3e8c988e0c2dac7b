// What the passes of a Schedule share. Both halves take the arguments of a step, and fetch nothing ahead.

#include "kernels/device/fft/turn.cl"
#include "kernels/solver/steps.cl"

#define MODE_ARGUMENTS STEP_ARGUMENTS
#define MODE_PASSED STEP_PASSED
#define CELL_ARGUMENTS STEP_ARGUMENTS
#define CELL_PASSED STEP_PASSED
#define ALL_ARGUMENTS STEP_ARGUMENTS

INLINE cplx fetch_mode(Mode mode, Turn* turn, MODE_ARGUMENTS) {
    return 0;
}
