// Hands the SLOTS of a sparse family to the members that matter most in each cell. A member's claim is its
// size in the cell, or a share of its size one or two cells away. So it has a slot before its interface
// arrives.

#include "kernels/device/stencil/places.cl"

#define EACH_SLOT(slot) UNROLLED(slot, SLOTS)
#define LEAST_CLAIM REAL(1e-4)

// `lost` gets the largest claim that has found no slot, over `scale`, as the bits of a float.
kernel void regroup(global real* restrict state, global real* restrict labels, global uint* lost,
                    global const real* restrict before, global const uchar* restrict mesh, real scale) {
    const index_t point = get_global_id(0);
    if (point >= CELLS || !IS_INSIDE(point)) return;
    const Place at = place_of_point(point, mesh);
    real label[SLOTS], value[SLOTS], claim[SLOTS];
    EACH_SLOT(slot) {
        label[slot] = MAP_OF(FIRST_LABEL + slot, point);
        value[slot] = VALUE(before, FIRST_SLOT + slot, point);
        claim[slot] = fabs(value[slot]);
    }

    real dropped = 0;
    for (int side = 0; side < 4 * AXES; ++side) {
        const int cells = (side % 2 == 0 ? -1 : 1) * (side / 2 % 2 + 1);
        const index_t there = address_of(before, 0, at, side / 4, cells, 0) - before;
        for (int other = 0; other < SLOTS; ++other) {
            const real size =
                fabs(VALUE(before, FIRST_SLOT + other, there)) * (side / 2 % 2 == 0 ? REAL(0.3) : REAL(0.05));
            if (size < LEAST_CLAIM * scale) continue;
            const real member = MAP_OF(FIRST_LABEL + other, there);
            bool is_known = member == 0;
            real weakest = size;
            EACH_SLOT(slot) {
                is_known |= label[slot] == member;
                if (label[slot] == member) claim[slot] = fmax(claim[slot], size);
                weakest = fmin(weakest, claim[slot]);
            }
            if (!is_known) dropped = fmax(dropped, weakest);
            if (is_known || weakest == size) continue;
            EACH_SLOT(slot) {
                if (is_known || claim[slot] != weakest) continue;
                is_known = true;
                label[slot] = member;
                value[slot] = 0;
                claim[slot] = size;
            }
        }
    }
    if (dropped > REAL(1e-3) * scale) atomic_max(lost, as_uint((float)(dropped / scale)));

    EACH_SLOT(slot) {
        int rank = 0;
        EACH_SLOT(other)
        rank += fabs(value[other]) > fabs(value[slot]) ||
                (fabs(value[other]) == fabs(value[slot]) && other < slot);
        const bool stays = claim[slot] >= LEAST_CLAIM * scale;
        VALUE(labels, rank, point) = stays ? label[slot] : 0;
        VALUE(state, FIRST_SLOT + rank, point) = stays ? value[slot] : 0;
    }
}
