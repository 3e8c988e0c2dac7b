// Between fields, which are NaN outside a mask, and a state, which is 0 there.

#include "kernels/device/stencil/places.cl"

// Copies the cells inside, and gives the others that value. The two arrays may be the same.
kernel void copy_inside(global real* to, global const real* from, global const uchar* restrict mesh,
                        real outside) {
    const index_t point = get_global_id(0);
    if (point >= CELLS) return;
    FOR_FIELDS(f) VALUE(to, f, point) = IS_INSIDE(point) ? VALUE(from, f, point) : outside;
}

kernel void shift_inside(global real* restrict state, global const uchar* restrict mesh, int field,
                         real shift) {
    const index_t point = get_global_id(0);
    if (point < CELLS && IS_INSIDE(point)) VALUE(state, field, point) += shift;
}

kernel void weigh_cells(global real* restrict values, global const uchar* restrict mesh, int components) {
    const index_t point = get_global_id(0);
    for (int i = 0; i < components && point < CELLS; ++i) VALUE(values, i, point) *= WEIGHT_OF(point);
}
