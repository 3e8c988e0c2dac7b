// The two halves of an iteration of BiCGStab, for the preconditioned operator A:
//
//     v = A p,     r ← r − α v;
//     t = A r,     x ← x + α p + ω r,     r ← r − ω t,     p ← r + β (p − ω v).
//
// Each follows the products of its new vector, r and the shadow.

#include "kernels/solver/krylov/update.cl"

#define RHO scalars.kept[0]  // shadow·r, or 0 where the shadow and p have just been set to r.
#define SHADOW_NORM scalars.kept[1]
#define TARGET scalars.kept[2]
#define ALPHA scalars.kept[3]

kernel void first_half(UPDATE_ARGUMENTS, global real* restrict x, global real* restrict r,
                       global const real* restrict p, global const real* restrict v) {
    BEGIN_UPDATE
    const real vv = products.x, vr = products.y, v_shadow = products.z, rr = products.w;
    scalars.iterations += 1;
    if (!isfinite(rr)) END_WITH(BLEW_UP)
    if (RHO == 0) {
        RHO = rr;
        SHADOW_NORM = sqrt(rr);
    }
    if (turn == 0) TARGET = fmax(tolerance * tolerance * rr, REAL(1e12) * REAL_MIN);
    if (rr <= TARGET) END_WITH(CONVERGED)
    const real alpha = ALPHA = RHO / v_shadow;
    if (!isfinite(alpha + vv)) END_WITH(BLEW_UP)
    // This estimate of the next residual cancels too much to be trusted further.
    scalars.excess = (fabs(rr - 2 * alpha * vr + alpha * vv * alpha) + REAL(1e-6) * rr) / TARGET;
    if (scalars.excess <= 1) {
        FOR_NUMBERS(i) x[i] += alpha * p[i];
        END_WITH(CONVERGED)
    }
    HAND_ON_SCALARS;
    FOR_NUMBERS(i) r[i] -= alpha * v[i];
}

kernel void second_half(UPDATE_ARGUMENTS, global real* restrict x, global real* restrict r,
                        global real* restrict p, global const real* restrict v, global const real* restrict t,
                        global real* restrict shadow) {
    BEGIN_UPDATE
    const real tt = products.x, tr = products.y, t_shadow = products.z, rr = products.w;
    const real alpha = ALPHA;
    const real omega = tt > 0 ? tr / tt : 0;
    const real left = fabs(rr - omega * tr);
    // A residual at right angles to the shadow leads nowhere, so it starts afresh.
    const bool restarts = fabs(omega * t_shadow) <= REAL(1e-10) * SHADOW_NORM * sqrt(left);
    const real beta = restarts ? 0 : -t_shadow / RHO * alpha;
    RHO = restarts ? 0 : -omega * t_shadow;
    scalars.iterations += 1;
    scalars.excess = (left + REAL(1e-6) * rr) / TARGET;
    if (scalars.excess <= 1) scalars.verdict = CONVERGED;
    HAND_ON_SCALARS;
    FOR_NUMBERS(i) {
        x[i] += alpha * p[i] + omega * r[i];
        r[i] -= omega * t[i];
        p[i] = r[i] + beta * (p[i] - omega * v[i]);
    }
    if (restarts) FOR_NUMBERS(i) shadow[i] = r[i];
}
