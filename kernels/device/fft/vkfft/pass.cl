// A pass (engine/device/fft/pass.hpp) on any grid: its pointwise maps, as kernels between VkFFT's transforms.
//
//     modes:  visit_mode          cells:  map_cell
//
// `work` is transformed in place. In space a row takes 2 ROW_PLACES numbers: the real values and some
// padding. With walls, `coefficients` waits for cosine.cl to unfold it.

#include "kernels/core/grid.cl"
#include "kernels/core/reduce.cl"
#include "kernels/device/fft/vkfft/cosine.cl"

#include "kernels/device/fft/control.cl"

// Where there are sums, each group takes a stretch, so that there are few to add up.
#if SELF_CONTROLLED
#define FOR_OWN(i, count) FOR_SHARE(i, count)
#else
#define FOR_OWN(i, count) for (index_t i = get_global_id(0), left = i < (count); left; left = 0)
#endif

kernel void modes(TOLD, global cplx* restrict work, global cplx* restrict coefficients, MODE_ARGUMENTS) {
    local real scratch[SUMS * GROUP];
    Turn turn = turn_of(control_block, job, false);
    FOR_OWN(index, MODES) {
        const Mode mode = mode_at(index);
        const cplx sum = STORES == 0 || turn.first ? (cplx)(0, 0)
                         : WALLS                   ? fold(work, coefficients, mode)
                                                   : work[index];
        const cplx next =
            visit_mode(mode, fetch_mode(mode, &turn, MODE_PASSED), sum * (1 / BOX_CELLS), &turn, MODE_PASSED);
        if (VISIT_LOADS(turn)) (WALLS ? coefficients + SHIFTS : work)[index] = next;
    }
    hand_in(&turn, control_block, get_group_id(0), scratch, GROUP);
}

// An item takes one complex place of each field at a time: two neighbouring cells.
kernel void cells(TOLD, global cplx* restrict work, CELL_ARGUMENTS) {
    local real scratch[SUMS * GROUP];
    Turn turn = turn_of(control_block, job, true);
    FOR_OWN(index, PLACES) {
        const uint x = index % ROW_PLACES * 2;
        if (x >= NX) continue;
        const index_t start = row_start(index / ROW_PLACES);
        const bool paired = x + 1 < NX;
        real first[FIELDS];
        real second[FIELDS];
        FOR_FIELDS(f) {
            const cplx u = f < LOADS && !turn.first ? work[f * PLACES + index] : (cplx)(0, 0);
            first[f] = u.x;
            second[f] = paired ? u.y : 0;
        }
        map_cell(start + point_at(x, NX, WALL_X), first, &turn, CELL_PASSED);
        if (paired) map_cell(start + point_at(x + 1, NX, WALL_X), second, &turn, CELL_PASSED);
        if (!turn.final) UNROLLED(f, STORES) work[f * PLACES + index] = (cplx)(first[f], second[f]);
    }
    hand_in(&turn, control_block, MODE_GROUPS + get_group_id(0), scratch, GROUP);
}
