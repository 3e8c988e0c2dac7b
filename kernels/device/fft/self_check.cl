// A signal whose transform is known: an impulse, which fills every mode, and a wave, which fills every cell.
// Each is a product over the axes, of
//
//     δ(x − a),   and   cos 2π(mx/N + 1/8),   or between walls   cos πm(x + ½)/N.
//
// With a height of 1/√CELLS, the wave carries about the impulse's power. Each field has its own m and a.
// The kernels that compare total (|error|², |expected|²).

#include "kernels/core/add_up.cl"
#include "kernels/core/grid.cl"

#define WAVE_HEIGHT rsqrt(BOX_CELLS)
#define OVER_AXES(multiply, factor, x, y, z, field)                                        \
    multiply(multiply(factor(x, NX, WALL_X, 2 + field), factor(y, NY, WALL_Y, 5 + field)), \
             factor(z, NZ, WALL_Z, 3 + field))

INLINE real times(real a, real b) {
    return a * b;
}

INLINE long impulse_at(long n, int salt) {
    return n * (salt % 13) / 13;
}

INLINE long wave_mode(long n, int salt) {
    return n * (salt % 29) / 29;
}

// The angle of mode m at point x, over π. Reduced in integers, it loses no accuracy on a large grid.
INLINE real angle(long m, long x, long n, bool wall) {
    return wall ? (real)(m * (2 * x + 1) % (4 * n)) / (2 * n) : (real)(2 * (m * x % n)) / n;
}

INLINE real impulse_cell(long x, long n, bool wall, int salt) {
    return x == impulse_at(n, salt) ? 1 : 0;
}

INLINE real wave_cell(long x, long n, bool wall, int salt) {
    return cospi(angle(wave_mode(n, salt), x, n, wall) + (wall ? 0 : REAL(0.25)));
}

// These two are n times the coefficient.
INLINE cplx impulse_mode(long m, long n, bool wall, int salt) {
    const real turned = -angle(m, impulse_at(n, salt), n, wall);
    return (cplx)(cospi(turned), wall ? 0 : sinpi(turned));
}

INLINE cplx wave_peaks(long m, long n, bool wall, int salt) {
    const long period = wall ? 2 * n : n;
    const cplx half_wave = n * REAL(0.5) * (wall ? (cplx)(1, 0) : (cplx)(sqrt(REAL(0.5))));
    cplx value = 0;
    if ((m - wave_mode(n, salt)) % period == 0) value += half_wave;
    if ((m + wave_mode(n, salt)) % period == 0) value += (cplx)(half_wave.x, -half_wave.y);
    return value;
}

INLINE real known_cell(index_t i) {
    const int field = i / CELLS;
    const long x = i % NX;
    const long y = index_along(i % CELLS, 1);
    const long z = index_along(i % CELLS, 2);
    return OVER_AXES(times, impulse_cell, x, y, z, field) +
           WAVE_HEIGHT * OVER_AXES(times, wave_cell, x, y, z, field);
}

INLINE cplx known_mode(Mode mode) {
    return OVER_AXES(product, impulse_mode, mode.x, mode.y, mode.z, mode.field) +
           WAVE_HEIGHT * OVER_AXES(product, wave_peaks, mode.x, mode.y, mode.z, mode.field);
}

kernel void write_known(global real* field) {
    const index_t cell = get_global_id(0);
    if (cell < CELLS * FIELDS) field[cell] = known_cell(cell);
}

// Sums and maxima that are known too. Some maxima are negative, as that of −u is for a positive field.
kernel void total_known(global Totals* groups, int count) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, count) {
        const real x = i;
        add_to(&tally, (real4)(1, x, -1, i == 0 ? 1 : 0),
               (real4)(x, -x, x - count, i == count / 3 ? -7 : -9));
    }
    finish_group(tally, shared, groups);
}

// After that many cycles of the trial in plain_pass.cl, without its cubic term.
kernel void compare_modes(global Totals* groups, global const cplx* spectrum, real4 unit, int cycles) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, MODES) {
        const real k2 = wavenumber_squared(mode_at(i), unit);
        cplx expected = known_mode(mode_at(i));
        for (int cycle = 0; cycle < cycles; ++cycle) expected *= (1 + k2) / (1 + k2 * k2);
        add_to(&tally,
               (real4)(norm_squared(spectrum[i] * BOX_CELLS - expected), norm_squared(expected), 0, 0), 0);
    }
    finish_group(tally, shared, groups);
}

kernel void compare_cells(global Totals* groups, global const real* field) {
    local Totals shared[GROUP];
    Tally tally = empty_tally();
    FOR_SHARE(i, CELLS * FIELDS) {
        const real expected = known_cell(i);
        const real error = field[i] - expected;
        add_to(&tally, (real4)(error * error, expected * expected, 0, 0), 0);
    }
    finish_group(tally, shared, groups);
}
