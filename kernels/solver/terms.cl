// The coefficients of each field for a step of size h, and the symbol of the linear part of μ:
//
//     L(k) = κk² + σ/k² + ε² B(n),     B(n) = K (3 − K n·Γ⁻¹n),     K = C₁₁ + 2C₁₂,     n = k/|k|.
//
// B is the energy of a misfit that is the same along all three axes, in a cubic lattice with the acoustic
// tensor Γ = diag(C₄₄ + (C₁₁ − C₁₂ − 2C₄₄) nᵢ²) + (C₁₂ + C₄₄) n nᵀ (Khachaturyan, Theory of Structural
// Transformations in Solids, 1983). The box is free to expand, so L(0) = 0.
//
// The host (engine/solver/device_model.cpp) defines FRACTIONAL, LONG_RANGE and ELASTIC.

#include "kernels/core/grid.cl"

typedef struct {
    real rate;  // h M, or h where M varies.
    real order;
    real kappa;
    real damping;  // S, which stands in for f″.
    real long_range;
    real strain_energy;  // ε² C₁₁
    real noise;          // 2 kT/V
    real curvature;      // f″ of the phases, for the noise.
} FieldTerms;

typedef struct {
    FieldTerms of[FIELDS];
    real c12, c44;  // Over C₁₁.
} Terms;

#define TERM_ARGUMENTS real4 unit, int4 highest, Terms terms
#define TERMS_PASSED unit, highest, terms

// With constant indices alone, the argument need not be copied to private memory.
INLINE FieldTerms terms_of(int field, Terms terms) {
    FieldTerms own = terms.of[0];
    FOR_FIELDS(f) {
        if (f == field) own = terms.of[f];
    }
    return own;
}

// B/C₁₁, from the squares of n's components.
INLINE real elastic_response(real x, real y, real z, real c12, real c44) {
    const real anisotropy = 1 - c12 - 2 * c44;
    const real dx = c44 + anisotropy * x;
    const real dy = c44 + anisotropy * y;
    const real dz = c44 + anisotropy * z;
    const real sum = x * dy * dz + y * dx * dz + z * dx * dy;
    const real bulk = 1 + 2 * c12;
    return bulk * (3 - bulk * sum / (dx * dy * dz + (c12 + c44) * sum));
}

// Out of line, so that the unrolled transforms around it stay small.
__attribute__((noinline)) real fractional_power(real k2, real order) {
    return pow(k2, order);
}

// k^2s
INLINE real laplacian_power(real k2, real order) {
    return order == 0 ? 1 : !FRACTIONAL || order == 1 ? k2 : fractional_power(k2, order);
}

typedef struct {
    FieldTerms own;
    real a;       // h M k^2s
    real symbol;  // L(k)
} Wave;

INLINE Wave wave_of(Mode mode, real4 unit, Terms terms) {
    const real k2 = wavenumber_squared(mode, unit);
    Wave wave;
    wave.own = terms_of(mode.field, terms);
    wave.a = wave.own.rate * laplacian_power(k2, wave.own.order);
    wave.symbol = wave.own.kappa * k2;
    if (LONG_RANGE && k2 > 0) wave.symbol += wave.own.long_range / k2;
    if (ELASTIC && k2 > 0) {
        const real4 k = (real4)(mode.x, mode.y, mode.z, 0) * unit;
        const real4 n = k * k / k2;
        wave.symbol += wave.own.strain_energy * elastic_response(n.x, n.y, n.z, terms.c12, terms.c44);
    }
    return wave;
}
