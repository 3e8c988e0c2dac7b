// A pass (engine/fft/pipeline.hpp) on any grid: its pointwise maps, as kernels between VkFFT's transforms.
//
//     modes:  visit_mode          cells:  map_cell
//
// `work` is transformed in place. In space a row takes 2 ROW_PLACES numbers: the real values and some
// padding. With walls, `coefficients` waits for cosine.cl to unfold it.

#include "kernels/fft/vkfft/cosine.cl"

#include "generated/pass.cl"

kernel void modes(global cplx* restrict work,
#if WALLS
                  global cplx* restrict coefficients,
#endif
                  int first, MODE_ARGUMENTS) {
    const index_t index = get_global_id(0);
    if (index >= MODES) return;
    const Mode mode = mode_at(index);
#if WALLS
    const cplx sum = STORES > 0 && !first ? fold(work, coefficients, mode) : (cplx)(0, 0);
#else
    const cplx sum = STORES ? work[index] : (cplx)(0, 0);
#endif
    const cplx next =
        visit_mode(mode, fetch_mode(mode, MODE_PASSED), sum * (REAL(1.0) / CELLS), first, MODE_PASSED);
    if (LOADS == 0 || (ONCE && !first)) return;
#if WALLS
    coefficients[SHIFTS + index] = next;
#else
    work[index] = next;
#endif
}

// Each work-item takes one complex place of each field: two neighbouring cells.
kernel void cells(global cplx* restrict work, CELL_ARGUMENTS) {
    const index_t index = get_global_id(0);
    const uint x = index % ROW_PLACES * 2;
    if (index >= PLACES || x >= NX) return;
    const index_t start = row_start(index / ROW_PLACES);
    const bool paired = x + 1 < NX;
    real first[FIELDS];
    real second[FIELDS];
    FOR_FIELDS(f) {
        const cplx u = f < LOADS ? work[f * PLACES + index] : (cplx)(0, 0);
        first[f] = u.x;
        second[f] = paired ? u.y : 0;
    }
    map_cell(start + point_at(x, NX, WALL_X), first, CELL_PASSED);
    if (paired) map_cell(start + point_at(x + 1, NX, WALL_X), second, CELL_PASSED);
    UNROLLED(f, STORES) work[f * PLACES + index] = (cplx)(first[f], second[f]);
}
