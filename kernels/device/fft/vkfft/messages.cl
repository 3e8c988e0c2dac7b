// Packs a slab's work array into messages for all RANKS, or unpacks those that have come.
//
// A line is one column of one channel, over the rows of one slab. The messages are [round][rank][line][row],
// and all have room for MOST_COLUMNS and MOST_ROWS. A slab has its rows in their own order, so this is where
// those between walls take the order of the FFT (cosine.cl).

#include "kernels/device/fft/vkfft/cosine.cl"

#define PLANES (NY * NZ / PLANE_ROWS)

INLINE uint start_of(uint total, uint rank) {
    return (ulong)total * rank / RANKS;
}

// The inverse of point_at().
INLINE uint place_of(uint point, uint n, bool wall) {
    return !wall ? point : point % 2 == 0 ? point / 2 : n - 1 - point / 2;
}

kernel void carry(global cplx* restrict work, global cplx* restrict messages, int packs, int of_rows,
                  uint lines, uint round_lines) {
    const size_t i = get_global_id(0);
    const uint row = i % MOST_ROWS;
    const uint message = (uint)(i / MOST_ROWS) / round_lines;
    const uint line = message / RANKS * round_lines + (uint)(i / MOST_ROWS) - message * round_lines;
    const uint rows_rank = of_rows ? RANK : message % RANKS;
    const uint columns_rank = of_rows ? message % RANKS : RANK;
    const uint box_row = start_of(PLANES, rows_rank) * PLANE_ROWS + row;
    const uint x = start_of(ROW_PLACES, columns_rank) + line % MOST_COLUMNS;
    if (line >= lines || box_row >= start_of(PLANES, rows_rank + 1) * PLANE_ROWS ||
        x >= start_of(ROW_PLACES, columns_rank + 1))
        return;
    const index_t channel = line / MOST_COLUMNS;
    const index_t place =
        of_rows ? channel * PLACES + (index_t)row * ROW_PLACES + x
                : channel * FOURIER_PLACES + fourier_place(x, place_of(box_row % NY, NY, WALL_Y),
                                                           place_of(box_row / NY, NZ, WALL_Z));
    if (packs) {
        messages[i] = work[place];
    } else {
        work[place] = messages[i];
    }
}
