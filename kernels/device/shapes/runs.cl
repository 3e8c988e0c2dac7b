// A set of cells as bits, and its runs. The kernels of this folder take the grid as an argument, so that one
// build serves every grid.
//
// Each row along x starts a new word of 32 cells. A run is a stretch of cells within one word that belong
// together. Runs are the nodes of a union-find forest (labelling.cl). The first runs of all words come first,
// so that a smooth pattern touches little memory.

#include "kernels/core/precision.cl"

// A Box holds the points along each axis, and then a bit for each axis that is periodic.
typedef int4 Box;
#define WORDS_IN_ROW(box) ((uint)(box.x + 31) / 32)
#define WORDS(box) (WORDS_IN_ROW(box) * box.y * box.z)

INLINE size_t first_cell_of(uint word, Box box) {
    return (size_t)(word / WORDS_IN_ROW(box)) * box.x + word % WORDS_IN_ROW(box) * 32;
}
INLINE int cells_of(uint word, Box box) {
    return min(32, box.x - (int)(word % WORDS_IN_ROW(box)) * 32);
}

// The row so many steps from that one, or −1 beyond a wall. A step round the box sets its axis in `crossed`.
INLINE int row_beside(uint row, int dy, int dz, Box box, int* crossed) {
    const int y = row % box.y + dy;
    const int z = row / box.y + dz;
    *crossed = (y < 0 || y == box.y ? 2 : 0) | (z < 0 || z == box.z ? 4 : 0);
    return (*crossed & ~box.w) != 0 ? -1 : (z + box.z) % box.z * box.y + (y + box.y) % box.y;
}

// The bits of a word's cells, each replaced by that of the next cell along x within the box.
INLINE uint next_bits(global const uint* row, uint word, Box box) {
    return row[word] >> 1 | (word + 1 < WORDS_IN_ROW(box) ? row[word + 1] << 31 : 0);
}
