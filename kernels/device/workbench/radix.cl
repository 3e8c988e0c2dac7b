// The solver's own FFT (stockham.cl) as a plain transform. The host defines INVERSE.

#include "kernels/device/fft/gpu/stockham.cl"

kernel IN_GROUPS void high_radix(global const cplx* restrict source, global cplx* restrict target,
                                 global const cplx* table, int batch) {
    local cplx scratch[SCRATCH];
    const Line line = own_line(scratch, table);
    const uint number = get_group_id(0) * LINES + line.line;
    const uint start = min(number, (uint)batch - 1) * LENGTH + line.t;
    cplx v[VALUES];
    UNROLLED(j, VALUES) v[j] = source[start + j * ITEMS];
#if INVERSE
    inverse_fft(v, line);
#else
    fft(v, line);
#endif
    if (number < batch) UNROLLED(j, VALUES) target[start + j * ITEMS] = v[j];
}
