#include "engine/solver/problem/noise_check.hpp"

#include <complex>

#include "engine/device/compute/failure.hpp"
#include "engine/support/philox.hpp"

namespace spinodal {

void check_noise(const Pipeline& pipeline) {
    constexpr int count = 64;
    const Buffer normals = pipeline.make_buffer(2 * count);
    pipeline.kernel(pipeline.build("kernels/core/random.cl"), "draw_normals")
        .bind(normals, count, Int4{11, 22, 33, 44})
        .run_items(count);
    const std::vector<double> found = normals.read();
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint64_t place = std::uint64_t{i} << i % 40;
        const Words bits = philox({static_cast<std::uint32_t>(place),
                                   static_cast<std::uint32_t>(place >> 32) | i % 5 << 16, 33, 44 | 1U << 31},
                                  11, 22);
        const std::complex expected = std::polar(std::sqrt(-2 * std::log((bits.x + 0.5) * 0x1p-32)),
                                                 std::numbers::pi * bits.y * 0x1p-31);
        if (!(std::abs(std::complex(found[2 * i], found[2 * i + 1]) - expected) < 1e-4)) {
            throw DeviceFault(
                "The random numbers of " + pipeline.context().device().name + " failed their self-check",
                "Try another device, or set kT to 0.");
        }
    }
}

}  // namespace spinodal
