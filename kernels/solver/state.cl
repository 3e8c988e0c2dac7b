// A state is the spectra of the fields or, with STENCILS, their values in the cells, which are 0 outside a
// mask. Either way it has ENTRIES of type `entry`, and the inner product of two states is the mean over the
// domain, summed over the fields.

#include "kernels/core/grid.cl"

#if STENCILS
typedef real entry;
#define ENTRIES (CELLS * FIELDS)

INLINE real entry_product(index_t i, entry a, entry b) {
    return a * b * (REAL(1.0) / (real)DOMAIN_CELLS);
}
#else
typedef cplx entry;
#define ENTRIES MODES

INLINE real entry_product(index_t i, entry a, entry b) {
    return multiplicity(mode_at(i)) * inner(a, b);
}
#endif
