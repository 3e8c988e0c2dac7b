// The model's printed formulas (engine/solver/device_model.hpp), applied to all fields in one place:
//
//     uᵢ ← ∂f/∂uᵢ,     xᵢ ← Σ ∂²f/∂uᵢ∂uⱼ xⱼ.

#include "kernels/solver/terms.cl"
#if NOISY
#include "kernels/solver/noise.cl"
#endif

#include "generated/formulas.cl"

#define VARIES(field) ((VARYING >> (field)&1) != 0)

INLINE void to_derivatives(real* u, global const real* parameters) {
    real derivatives[FIELDS];
    FOR_FIELDS(f) derivatives[f] = bulk_derivative(f, u, parameters);
    FOR_FIELDS(f) u[f] = derivatives[f];
}

INLINE void times_curvature(const real* u, real* x, global const real* parameters) {
    real changes[FIELDS];
    FOR_FIELDS(f) changes[f] = change_of_derivative(f, u, x, parameters);
    FOR_FIELDS(f) x[f] = changes[f];
}
