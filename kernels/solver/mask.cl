// Between the POINTS of a masked domain and the cells of its box, for all fields.

#include "kernels/core/grid.cl"

kernel void gather_points(global real* restrict points, global const real* restrict cells,
                          global const int* restrict point_of_cell) {
    const index_t cell = get_global_id(0);
    if (cell >= CELLS || point_of_cell[cell] < 0) return;
    FOR_FIELDS(f) points[(index_t)f * POINTS + point_of_cell[cell]] = cells[f * CELLS + cell];
}

kernel void scatter_points(global real* restrict cells, global const real* restrict points,
                           global const int* restrict point_of_cell) {
    const index_t cell = get_global_id(0);
    if (cell >= CELLS) return;
    const int point = point_of_cell[cell];
    FOR_FIELDS(f) cells[f * CELLS + cell] = point < 0 ? NAN : points[(index_t)f * POINTS + point];
}
