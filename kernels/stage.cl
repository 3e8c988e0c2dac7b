// What the kernels of an implicit stage share. With a = h M k^2s, the stage is
//
//     u − base + a μ(u) = 0,     μ(u) = f′(u) + κk² u.
//
// Divided by a, its Jacobian is symmetric, so plain CG on it is CG in the H^-s inner product:
//
//     K = 1/a + κk² + f″(u),     preconditioned by   P = 1/a + κk² + S,   S = f″ at the wells.
//
// `terms` is (h M, s, κ, S). A mode with a = 0, such as a conserved mean, takes no part.

#define STAGE real4 unit, int4 highest, real4 terms
#define STAGE_PASSED unit, highest, terms

typedef struct {
    bool moves;
    real a;
    real gradient;      // κk²
    real diagonal;      // 1/a + κk²
    real precondition;  // 1/P, or 0 where it does not move.
} Symbols;

INLINE Symbols symbols_of(Mode mode, STAGE) {
    const real k2 = wavenumber_squared(mode, unit);
    Symbols symbols;
    symbols.a = terms.x * laplacian_power(k2, terms.y);
    symbols.moves = symbols.a > 0 && is_kept(mode, highest);
    symbols.gradient = terms.z * k2;
    symbols.diagonal = symbols.moves ? 1 / symbols.a + symbols.gradient : 0;
    symbols.precondition = symbols.moves ? 1 / (symbols.diagonal + terms.w) : 0;
    return symbols;
}

// CG's α and β, from one iteration's sums (r·z, p·q, z·q, q·P⁻¹q), where z = P⁻¹r and q = Kp.
// The next r·z follows from them, so an iteration needs a single reduction.
INLINE cplx cg_coefficients(real4 sums) {
    if (!(sums.x > 0 && sums.y > 0)) return 0;
    const real alpha = sums.x / sums.y;
    return (cplx)(alpha, fmax(1 - (2 * sums.z - alpha * sums.w) / sums.y, 0));
}
