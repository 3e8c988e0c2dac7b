// A right-hand side (rhs.cl) in finite volumes, between the sparse products with the gradient G:
//
//     μ = f′(u) + κ GᵀG u,     A μ = Gᵀ (M G μ),
//
// where M on one of the FACES is the mean of the two POINTS beside it.

#include "kernels/solver/rhs.cl"

// `potential` comes as GᵀG x.
kernel void to_potential(int task, global const real* restrict input, global real* restrict potential,
                         global real* restrict kept, global real* restrict mobility,
                         global real* restrict mobility_change, global const real* restrict parameters,
                         Terms terms) {
    const index_t point = get_global_id(0);
    if (point >= POINTS) return;
    real x[FIELDS];
    FOR_FIELDS(f) x[f] = input[(index_t)f * POINTS + point] * (task == DAMP ? terms.of[f].damping : 1);
    if (task != DAMP) local_potential(task, point, POINTS, x, kept, mobility, mobility_change, parameters);
    FOR_FIELDS(f) {
        const index_t i = (index_t)f * POINTS + point;
        potential[i] = x[f] + terms.of[f].kappa * potential[i];
    }
}

// h M g, where g is μ or its gradient at place i, and M is the mean of two points.
INLINE real moved(int task, int field, size_t i, int2 points, real g, global real* restrict kept,
                  global const real* restrict mobility, global const real* restrict mobility_change,
                  FieldTerms own, int4 draw) {
    const index_t a = (index_t)field * POINTS + points.x;
    const index_t b = (index_t)field * POINTS + points.y;
    real amount = own.rate * g;
    if (VARIES(field)) {
        if (task == LINEARISE) kept[i] = g;
        amount *= (mobility[a] + mobility[b]) / 2;
        if (task == APPLY) amount += own.rate * (mobility_change[a] + mobility_change[b]) / 2 * kept[i];
    }
#if NOISY
    if (task == EVALUATE) amount += place_noise(i, field, 0, own.rate, own, draw);
#endif
    return amount;
}

// `flux` comes as G μ.
kernel void to_flux(int task, global real* restrict flux, global real* restrict kept,
                    global const int2* restrict points_of_face, global const real* restrict mobility,
                    global const real* restrict mobility_change, int4 draw, Terms terms) {
    const index_t face = get_global_id(0);
    if (face >= FACES) return;
    FOR_FIELDS(f) {
        const size_t i = (size_t)f * FACES + face;
        if (terms.of[f].order == 0) continue;
        flux[i] = moved(task, f, i, points_of_face[face], flux[i], kept, mobility, mobility_change,
                        terms.of[f], draw);
    }
}

// `output` comes as Gᵀ of the flux.
kernel void to_output(int task, global real* restrict output, global const real* restrict input,
                      global const real* restrict potential, global real* restrict kept,
                      global const real* restrict mobility, global const real* restrict mobility_change,
                      int4 draw, Terms terms) {
    const index_t point = get_global_id(0);
    if (point >= POINTS) return;
    FOR_FIELDS(f) {
        const index_t i = (index_t)f * POINTS + point;
        const real loss = terms.of[f].order > 0 ? output[i]
                                                : moved(task, f, i, (int2)(point), potential[i], kept,
                                                        mobility, mobility_change, terms.of[f], draw);
        output[i] = task >= APPLY ? input[i] + loss : -loss;
    }
}
