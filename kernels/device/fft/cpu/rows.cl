// Along x, on a CPU (lanes.cl):   inverse FFT → map_cell → FFT.   The lanes are pairs of rows
// (row_pairs.cl), all in one plane. Lane l has rows l and LANES + l of the group.

#include "kernels/device/fft/cpu/lanes.cl"

#include "kernels/device/fft/control.cl"

#define GROUP_ROWS (2 * LANES)
#define PLANE_GROUPS ((NY + GROUP_ROWS - 1) / GROUP_ROWS)

// Lane l of value i becomes lane i of value l. Each round turns the bits of that double index by one.
INLINE void transpose(value* v) {
    UNROLLED(round, LANES == 8 ? 3 : 2) {
        value next[LANES];
        UNROLLED(i, LANES / 2) {
            const value a = v[2 * i];
            const value b = v[2 * i + 1];
            next[i] = (value)(a.lo.even, b.lo.even, a.hi.even, b.hi.even);
            next[LANES / 2 + i] = (value)(a.lo.odd, b.lo.odd, a.hi.odd, b.hi.odd);
        }
        UNROLLED(i, LANES) v[i] = next[i];
    }
}

// Modes k of rows a wait at the place of k, and those of rows b at the place of NX − k. Two have no such
// place, so they wait behind the line. Between walls all are real, and a and b share a place.
INLINE uint second_place(uint k) {
    return k == 0 ? NX : 2 * k == NX ? NX + 1 : place_of(NX - k);
}

INLINE void merge_rows(local value* line, global const value* rows, uint count, global const cplx* twiddles) {
    for (uint tile = 0; tile < TILES; ++tile) {
        for (uint side = 0; side < 2; ++side) {
            value v[LANES];
            UNROLLED(l, LANES)
            v[l] = side * LANES + l < count ? rows[work_index(tile, side * LANES + l, 0)] : (value)(0);
            transpose(v);
            UNROLLED(l, LANES) {
                const uint k = tile * LANES + l;
                if (k >= MODES_X) continue;
                if (WALL && side == 1) {
                    line[place_of(k)].hi = v[l].lo;
                } else {
                    line[side == 0 ? place_of(k) : second_place(k)] = v[l];
                }
            }
        }
    }
    if (WALL) return fold_lines(line, twiddles, false);
    for (uint k = 0; 2 * k <= NX; ++k) {
        const Both z = merged(both(line[place_of(k)], line[second_place(k)]), second_place(k) >= NX);
        line[place_of(k)] = z.a;
        line[second_place(k)] = z.b;
    }
}

INLINE void split_rows(local value* line, global value* rows, global const cplx* twiddles) {
    fold_lines(line, twiddles, true);
    for (uint k = 0; !WALL && 2 * k <= NX; ++k) {
        const Both ab = parted(line[place_of(k)], line[place_of((NX - k) % NX)]);
        line[place_of(k)] = ab.a;
        line[second_place(k)] = ab.b;
    }
    for (uint tile = 0; tile < TILES; ++tile) {
        for (uint side = 0; side < 2; ++side) {
            value v[LANES];
            UNROLLED(l, LANES) {
                const uint k = min(tile * LANES + l, MODES_X - 1U);
                v[l] = line[WALL || side == 0 ? place_of(k) : second_place(k)];
                if (WALL) v[l] = (value)(2 * (side == 0 ? v[l].lo : v[l].hi), ((value)(0)).hi);
            }
            transpose(v);
            UNROLLED(l, LANES) rows[work_index(tile, side * LANES + l, 0)] = v[l];
        }
    }
}

kernel ALONE void rows(TOLD, WORK, CELL_ARGUMENTS) {
    Turn turn = turn_of(control_block, job, true);
    local value lines[FIELDS][NX + 2];
    const uint y = get_group_id(0) % PLANE_GROUPS * GROUP_ROWS;
    const uint z = get_group_id(0) / PLANE_GROUPS;
    const uint count = NY % GROUP_ROWS == 0 ? GROUP_ROWS : min(NY - y, (uint)GROUP_ROWS);
    for (uint f = 0; f < LOADS && !turn.first; ++f) {
        merge_rows(lines[f], work + work_index(0, y, f * NZ + z), count, tables + TABLE);
        inverse_fft(lines[f], tables + TABLE);
    }
    IN_ITS_PHASE(turn) for (size_t x = 0; x < NX; ++x) {
#define CELL(f, l) ((local real*)(lines[f] + x))[l]
        _Pragma("clang loop vectorize(assume_safety)") for (size_t l = 0; l < count; ++l) {
            real u[FIELDS];
            FOR_FIELDS(f) u[f] = f < LOADS ? CELL(f, l) : 0;
            const index_t row = (index_t)point_at(z, NZ, WALL_Z) * NY + point_at(y + l, NY, WALL_Y);
            map_cell(row * NX + point_at(x, NX, WALL_X), u, &turn, CELL_PASSED);
            UNROLLED(f, STORES) CELL(f, l) = u[f];
        }
        for (uint l = count; l < GROUP_ROWS; ++l) UNROLLED(f, STORES) CELL(f, l) = 0;
    }
    for (uint f = 0; f < STORES && !turn.final; ++f) {
        fft(lines[f], tables + TABLE);
        split_rows(lines[f], work + work_index(0, y, f * NZ + z), tables + TABLE);
    }
    hand_in(&turn, control_block, MODE_GROUPS + get_group_id(0), (local real*)lines, 1);
}
