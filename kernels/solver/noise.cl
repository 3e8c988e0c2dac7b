// Thermal noise that obeys fluctuation-dissipation, from the numbers of random.cl.

#include "kernels/core/random.cl"
#include "kernels/solver/terms.cl"

// What noise adds to the numerator of a semi-implicit step. Fluctuation-dissipation asks for a variance of
// 2 kT a/V. The scheme damps stiff modes too much, by 1 + a (L/2 + S − f″/2), and that is made up for, so
// that S(k) = kT/(f″ + L) holds up to the finest modes, at any stable step.
INLINE cplx mode_noise(Mode mode, Wave wave, int4 draw) {
    const real variance =
        wave.own.noise * wave.a * (1 + wave.a * ((wave.symbol - wave.own.curvature) / 2 + wave.own.damping));
    if (variance <= 0) return 0;
    // A mode and its conjugate share their numbers.
    const long4 size = (long4)(NX, NY, NZ, 1);
    const long4 m = (long4)(mode.x, mode.y, mode.z, 0);
    const long4 own = (size + m) % size;
    const long4 other = (size + m * (long4)(WALL_X ? 1 : -1, WALL_Y ? 1 : -1, WALL_Z ? 1 : -1, 0)) % size;
    const long own_place = (own.z * NY + own.y) * NX + own.x;
    const long other_place = (other.z * NY + other.y) * NX + other.x;
    const cplx normal = normal_pair(min(own_place, other_place), mode.field, draw);
    const cplx unit_noise =
        own_place == other_place
            ? (cplx)(normal.x, 0)
            : sqrt(REAL(0.5)) * (cplx)(normal.x, own_place < other_place ? normal.y : -normal.y);
    return sqrt(variance / mirror_images(mode)) * unit_noise;
}

// The same for a flux or a cell in real space, where h M is `rate`. `kind` is 0, 1 or 2.
INLINE real place_noise(index_t place, int field, int kind, real rate, FieldTerms own, int4 draw) {
    const real variance = own.noise * CELLS * rate;
    return variance > 0 ? sqrt(variance) * normal_pair(place, (kind + 1) * FIELDS + field, draw).x : 0;
}
