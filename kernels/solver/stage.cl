// What the kernels of an implicit stage share, for a system in diagonal form (waves.cl). The stage is
//
//     u − base + a (N(u) + L u) = 0.
//
// Divided by a, its Jacobian is symmetric, so for Cahn-Hilliard plain CG on it is CG in the H⁻¹ inner
// product:
//
//     K = 1/a + L + N′(u),     preconditioned by   P = 1/a + L + S,   S = the mean of max(N′, 0).
//
// For several fields, N′ is the Hessian of f. A mode with a = 0, such as a conserved mean, takes no part.

#include "kernels/solver/waves.cl"

typedef struct {
    bool moves;
    real a;
    real symbol;        // L
    real diagonal;      // 1/a + L
    real precondition;  // 1/P, or 0 where it does not move.
} Symbols;

INLINE Symbols symbols_of(Mode mode, WAVE_ARGUMENTS) {
    const Wave wave = wave_of(mode, unit, waves);
    Symbols symbols;
    symbols.a = wave.a;
    symbols.moves = wave.a > 0 && is_kept(mode, highest);
    symbols.symbol = wave.symbol;
    symbols.diagonal = symbols.moves ? 1 / wave.a + wave.symbol : 0;
    symbols.precondition = symbols.moves ? 1 / (symbols.diagonal + wave.damping) : 0;
    return symbols;
}

// CG's α and β, from one iteration's sums (r·z, p·q, z·q, q·P⁻¹q), where z = P⁻¹r and q = Kp.
// The next r·z follows from them, so an iteration needs a single reduction.
INLINE cplx cg_coefficients(real4 sums) {
    if (!(sums.x > 0 && sums.y > 0)) return 0;
    const real alpha = sums.x / sums.y;
    return (cplx)(alpha, fmax(1 - (2 * sums.z - alpha * sums.w) / sums.y, 0));
}
