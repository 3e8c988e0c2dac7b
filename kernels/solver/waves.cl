// The multipliers of a system in diagonal form (engine/compiler/schedule/diagonal_form.hpp), for a step of
// size h:
//
//     h ∂û/∂t = −a(k) (FFT(N(u)) + L(k) û).

#include "kernels/device/stencil/places.cl"

typedef struct {
    real a;
    real symbol;   // L
    real damping;  // S, which stands in for ∂N/∂u.
    // Of the thermal noise in a semi-implicit step, and of half of that in a whole step of 2h.
    real variance, stage_variance;
} Wave;

// Defines the type Waves, and wave_of(mode, unit, waves).
#include "generated/waves.cl"

#define WAVE_ARGUMENTS real4 unit, int4 highest, Waves waves
#define WAVES_PASSED unit, highest, waves
