// Preconditioned conjugate gradients:
//
//     p ← z + β p,     x ← x + α p,     r ← r − α A p,     z ← M r.
//
// The vector t holds z and A p in turn.

#include "kernels/solver/krylov/update.cl"

#define RZ scalars.kept[0]
#define FIRST_RZ scalars.kept[1]
#define FIRST_ZZ scalars.kept[2]

// After the products of r and z.
kernel void new_direction(UPDATE_ARGUMENTS, global real* restrict p, global const real* restrict t) {
    BEGIN_UPDATE
    const real beta = products.y / RZ;
    RZ = products.y;
    if (turn == 0) {
        FIRST_RZ = RZ;
        FIRST_ZZ = products.w;
        HAND_ON_SCALARS;
        FOR_NUMBERS(i) p[i] = t[i];
        return;
    }
    if (!isfinite(RZ + products.w)) END_WITH(BLEW_UP)
    // The energy r·z hardly sees a poor conductor beside a good one, but z stands for the error in both.
    scalars.excess = fmax(fabs(RZ / FIRST_RZ), products.w / FIRST_ZZ) / (tolerance * tolerance);
    if (scalars.excess <= 1) END_WITH(CONVERGED)
    HAND_ON_SCALARS;
    FOR_NUMBERS(i) p[i] = t[i] + beta * p[i];
}

// After those of p and A p. It leaves a copy of r in t.
kernel void descend(UPDATE_ARGUMENTS, global real* restrict x, global real* restrict r,
                    global const real* restrict p, global real* restrict t) {
    BEGIN_UPDATE
    scalars.iterations += 1;
    if (RZ == 0) END_WITH(CONVERGED)
    const real alpha = RZ / products.y;
    if (!isfinite(alpha)) END_WITH(BLEW_UP)
    HAND_ON_SCALARS;
    FOR_NUMBERS(i) {
        x[i] += alpha * p[i];
        t[i] = r[i] -= alpha * t[i];
    }
}
