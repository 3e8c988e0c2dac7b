// The solver's own FFT (stockham.cl) as a plain transform. The host defines POINTS, FIRST_RADIX, INVERSE, and
// the LINES of a work-group with their SCRATCH.

#define ITEMS (POINTS / VALUES)

kernel __attribute__((reqd_work_group_size(LINES * ITEMS, 1, 1))) void high_radix(
    global const cplx* restrict source, global cplx* restrict target, global const cplx* table, int batch) {
    local cplx scratch[SCRATCH];
    const uint item = get_local_id(0) % (LINES * ITEMS);
    const Line line = {POINTS, FIRST_RADIX, LINES, item % LINES, item / LINES, scratch, table};
    const uint number = get_group_id(0) * LINES + line.line;
    const uint start = min(number, (uint)batch - 1) * POINTS + line.t;
    cplx v[VALUES];
#pragma unroll
    for (uint j = 0; j < VALUES; ++j) v[j] = source[start + j * ITEMS];
#if INVERSE
    inverse_fft(v, line);
#else
    fft(v, line);
#endif
    if (number >= batch) return;
#pragma unroll
    for (uint j = 0; j < VALUES; ++j) target[start + j * ITEMS] = v[j];
}
