// A signal whose transform is known: an impulse, which fills every mode, and a wave, which fills every cell.
//
//     u(x) = δ(x − a) + w cos 2π(m·x/N + 1/8)
//     CELLS û(k) = exp(−2πi k·a/N) + (w CELLS/2) (exp(2πi/8) δ(k − m) + exp(−2πi/8) δ(k + m))
//
// With w = 1/√CELLS the two carry about the same power. Both kernels total (|error|², |expected|²).

#define IMPULSE ((int4)(NX * 5L / 7, NY * 3L / 11, NZ * 8L / 13, 0))
#define WAVE ((int4)(NX * 3L / 13, NY * 2L / 7, NZ * 5L / 11, 0))
#define WAVE_HEIGHT rsqrt((real)CELLS)

// a·b/N in turns. Reduced in integers, it loses no accuracy on a large grid.
INLINE real turns(int4 a, int4 b) {
    return (real)((long)a.x * b.x % NX) / NX + (real)((long)a.y * b.y % NY) / NY +
           (real)((long)a.z * b.z % NZ) / NZ;
}

INLINE bool same_point(int4 a, int4 b) {
    return (a.x - b.x) % NX == 0 && (a.y - b.y) % NY == 0 && (a.z - b.z) % NZ == 0;
}

INLINE real known_cell(index_t cell) {
    const int4 x = (int4)((int)(cell % NX), (int)(cell / NX % NY), (int)(cell / NX / NY), 0);
    return (same_point(x, IMPULSE) ? 1 : 0) + WAVE_HEIGHT * cospi(2 * turns(WAVE, x) + REAL(0.25));
}

INLINE cplx known_mode(Mode mode) {
    const int4 k = (int4)(mode.x, mode.y, mode.z, 0);
    const real angle = -2 * turns(k, IMPULSE);
    const real peak = WAVE_HEIGHT * CELLS / 2 * sqrt(REAL(0.5));
    cplx value = (cplx)(cospi(angle), sinpi(angle));
    if (same_point(k, WAVE)) value += (cplx)(peak, peak);
    if (same_point(k, -WAVE)) value += (cplx)(peak, -peak);
    return value;
}

kernel void write_known(global real* field) {
    const index_t cell = get_global_id(0);
    if (cell < CELLS) field[cell] = known_cell(cell);
}

kernel void compare_modes(global Totals* groups, global const cplx* spectrum) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, MODES) {
        const cplx expected = known_mode(mode_at(i));
        add_to(&tally,
               (real4)(norm_squared(spectrum[i] * (real)CELLS - expected), norm_squared(expected), 0, 0), 0);
    }
    finish_group(tally, shared, groups);
}

kernel void compare_cells(global Totals* groups, global const real* field) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, CELLS) {
        const real expected = known_cell(i);
        const real error = field[i] - expected;
        add_to(&tally, (real4)(error * error, expected * expected, 0, 0), 0);
    }
    finish_group(tally, shared, groups);
}
