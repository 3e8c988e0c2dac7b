// The counter-based generator Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC 2011), which turns a counter
// and a key into random bits. This is both OpenCL and C++, where engine/support/philox.hpp supplies mul_hi().

typedef struct {  // NOLINT(modernize-use-using)
    unsigned x, y, z, w;
} Words;

static inline Words philox(Words words, unsigned low_key, unsigned high_key) {
    const unsigned first = 0xd2511f53U;
    const unsigned second = 0xcd9e8d57U;
    for (int round = 0; round < 10; ++round) {
        const Words next = {mul_hi(second, words.z) ^ words.y ^ low_key, second * words.z,
                            mul_hi(first, words.x) ^ words.w ^ high_key, first * words.x};
        words = next;
        low_key += 0x9e3779b9U;
        high_key += 0xbb67ae85U;
    }
    return words;
}
