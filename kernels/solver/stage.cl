// What the kernels of an implicit stage share, at constant mobility. With a = h M k^2s, and L as in terms.cl,
// the stage is
//
//     u − base + a μ(u) = 0,     μ(u) = f′(u) + L u.
//
// Divided by a, its Jacobian is symmetric, so plain CG on it is CG in the H^-s inner product:
//
//     K = 1/a + L + f″(u),     preconditioned by   P = 1/a + L + S,   S = the mean of max(f″, 0).
//
// For several fields, f″ is their Hessian. A mode with a = 0, such as a conserved mean, takes no part.

#include "kernels/solver/terms.cl"

typedef struct {
    bool moves;
    real a;
    real symbol;        // L
    real diagonal;      // 1/a + L
    real precondition;  // 1/P, or 0 where it does not move.
} Symbols;

INLINE Symbols symbols_of(Mode mode, TERM_ARGUMENTS) {
    const Wave wave = wave_of(mode, unit, terms);
    Symbols symbols;
    symbols.a = wave.a;
    symbols.moves = wave.a > 0 && is_kept(mode, highest);
    symbols.symbol = wave.symbol;
    symbols.diagonal = symbols.moves ? 1 / wave.a + wave.symbol : 0;
    symbols.precondition = symbols.moves ? 1 / (symbols.diagonal + wave.own.damping) : 0;
    return symbols;
}

// CG's α and β, from one iteration's sums (r·z, p·q, z·q, q·P⁻¹q), where z = P⁻¹r and q = Kp.
// The next r·z follows from them, so an iteration needs a single reduction.
INLINE cplx cg_coefficients(real4 sums) {
    if (!(sums.x > 0 && sums.y > 0)) return 0;
    const real alpha = sums.x / sums.y;
    return (cplx)(alpha, fmax(1 - (2 * sums.z - alpha * sums.w) / sums.y, 0));
}
