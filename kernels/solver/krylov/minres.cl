// MINRES, in the notation of Elman, Silvester and Wathen, Finite Elements and Fast Iterative Solvers (2005).
// Neither Lanczos's vector v nor z = M v is divided by its norm γ.

#include "kernels/solver/krylov/update.cl"

#define GAMMA scalars.kept[0]
#define RATIO scalars.kept[1]  // Of γ to the one before, or 0.
#define DELTA scalars.kept[2]
#define ETA scalars.kept[3]  // The size of the residual.
#define TARGET scalars.kept[4]
// The last two of Givens's rotations.
#define COSINE(i) scalars.kept[5 + (i)]
#define SINE(i) scalars.kept[7 + (i)]

// After the products of the first v and z.
kernel void begin(UPDATE_ARGUMENTS) {
    BEGIN_UPDATE
    ETA = GAMMA = sqrt(fabs(products.y));
    TARGET = tolerance * GAMMA;
    COSINE(0) = COSINE(1) = 1;
    END_WITH(!isfinite(GAMMA) ? BLEW_UP : GAMMA <= TARGET ? CONVERGED : UNDECIDED)
}

// After those of z and t = A z. The next v replaces the one before, and t gets a copy.
kernel void lanczos(UPDATE_ARGUMENTS, global const real* restrict v, global real* restrict earlier_v,
                    global real* restrict t) {
    BEGIN_UPDATE
    scalars.iterations += 1;
    DELTA = products.y / GAMMA / GAMMA;
    HAND_ON_SCALARS;
    const real of_t = 1 / GAMMA, of_v = DELTA / GAMMA, ratio = RATIO;
    FOR_NUMBERS(i) t[i] = earlier_v[i] = of_t * t[i] - of_v * v[i] - (ratio > 0 ? ratio * earlier_v[i] : 0);
}

// After those of the next v and z. The next direction w replaces the one before.
kernel void rotate_and_descend(UPDATE_ARGUMENTS, global real* restrict x, global const real* restrict z,
                               global const real* restrict w, global real* restrict earlier_w) {
    BEGIN_UPDATE
    const real next_gamma = sqrt(fabs(products.y));
    if (!isfinite(next_gamma)) END_WITH(BLEW_UP)
    const real alpha0 = COSINE(1) * DELTA - COSINE(0) * SINE(1) * GAMMA;
    const real alpha1 = hypot(alpha0, next_gamma);
    const real of_z = 1 / GAMMA / alpha1;
    const real of_w = RATIO > 0 ? (SINE(1) * DELTA + COSINE(0) * COSINE(1) * GAMMA) / alpha1 : 0;
    const real of_earlier = SINE(0) * GAMMA / alpha1;
    COSINE(0) = COSINE(1);
    SINE(0) = SINE(1);
    COSINE(1) = alpha0 / alpha1;
    SINE(1) = next_gamma / alpha1;
    const real length = COSINE(1) * ETA;
    ETA *= -SINE(1);
    RATIO = next_gamma / GAMMA;
    GAMMA = next_gamma;
    scalars.excess = ETA / TARGET * (ETA / TARGET);
    if (GAMMA == 0 || scalars.excess <= 1) scalars.verdict = CONVERGED;
    HAND_ON_SCALARS;
    FOR_NUMBERS(i) {
        earlier_w[i] =
            of_z * z[i] - (of_w != 0 ? of_w * w[i] : 0) - (of_earlier != 0 ? of_earlier * earlier_w[i] : 0);
        x[i] += length * earlier_w[i];
    }
}
