// A state is the spectra of the fields or, with a mask, their values at its POINTS. Either way it has ENTRIES
// of type `entry`, and the inner product of two states is the mean over the domain, summed over the fields.

#include "kernels/core/grid.cl"

#if MASKED
typedef real entry;
#define ENTRIES ((index_t)POINTS * FIELDS)

INLINE real entry_product(index_t i, entry a, entry b) {
    return a * b * (REAL(1.0) / POINTS);
}
#else
typedef cplx entry;
#define ENTRIES MODES

INLINE real entry_product(index_t i, entry a, entry b) {
    return multiplicity(mode_at(i)) * inner(a, b);
}
#endif
