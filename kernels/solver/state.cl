// A state is the spectra of the fields or, with STENCILS, their values in the cells, which are 0 outside a
// mask. Either way it has ENTRIES of type `entry`, and the inner product of two states is the mean over the
// domain, summed over the fields.

#include "kernels/core/grid.cl"

#if STENCILS
typedef real entry;
#define ENTRIES (CELLS * FIELDS)

INLINE real entry_product(index_t i, entry a, entry b, global const uchar* mesh) {
    return a * b * (WEIGHT_OF(i) * (REAL(1.0) / DOMAIN_WEIGHT));
}
#else
typedef cplx entry;
#define ENTRIES MODES

INLINE real entry_product(index_t i, entry a, entry b, global const uchar* mesh) {
    return multiplicity(mode_at(i)) * inner(a, b);
}
#endif
