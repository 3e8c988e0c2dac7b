// A pass (engine/fft/pipeline.hpp) on any grid: its pointwise maps, as kernels between VkFFT's transforms.
//
//     modes:  visit_mode          cells:  map_cell
//
// `work` is transformed in place. In space a row takes 2 MODES_X numbers: the real values and some padding,
// or, with COMPLEX_CELLS, complex values.

kernel void modes(global cplx* restrict work, int first, MODE_ARGUMENTS) {
    const index_t index = get_global_id(0);
    if (index >= MODES) return;
    const Mode mode = mode_at(index);
    const cplx transformed = STORES ? work[index] * (REAL(1.0) / CELLS) : (cplx)(0, 0);
    const cplx next = visit_mode(mode, fetch_mode(mode, MODE_PASSED), transformed, first, MODE_PASSED);
    if (LOADS) work[index] = next;
}

// Each work-item takes one complex place of `work`: one cell, or two neighbours.
kernel void cells(global cplx* restrict work, CELL_ARGUMENTS) {
    const index_t index = get_global_id(0);
    const uint x = index % MODES_X * (COMPLEX_CELLS ? 1 : 2);
    if (index >= MODES || x >= NX) return;
    const index_t cell = index / MODES_X * NX + x;
    const cplx u = LOADS ? work[index] : (cplx)(0, 0);
    const real first = map_cell(cell, u.x, CELL_PASSED);
    const real second = !COMPLEX_CELLS && x + 1 < NX ? map_cell(cell + 1, u.y, CELL_PASSED) : 0;
    if (STORES) work[index] = (cplx)(first, second);
}
