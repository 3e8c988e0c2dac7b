#include "engine/device/workbench/trial.hpp"

#include <fftw3.h>

#include <cmath>
#include <mutex>
#include <random>

namespace spinodal {
namespace {

/// Packed and out of place. A real transform goes forward.
std::vector<double> by_fftw(const Transform& transform, std::vector<double>& input) {
    const Side from = transform.input();
    const Side to = transform.output();
    const auto dimension = [&](int axis) {
        return fftw_iodim64{static_cast<std::ptrdiff_t>(from.extent.at(axis)),
                            static_cast<std::ptrdiff_t>(from.placement.at(axis)),
                            static_cast<std::ptrdiff_t>(to.placement.at(axis))};
    };
    const std::array axes{dimension(2), dimension(1), dimension(0)};
    const fftw_iodim64 batch = dimension(3);
    std::vector<double> output(to.reach());
    auto* modes = reinterpret_cast<fftw_complex*>(output.data());

    static std::mutex planning;  // FFTW's planner is not thread-safe.
    const std::lock_guard lock(planning);
    fftw_plan plan =
        from.width == 1
            ? fftw_plan_guru64_dft_r2c(3, axes.data(), 1, &batch, input.data(), modes, FFTW_ESTIMATE)
            : fftw_plan_guru64_dft(3, axes.data(), 1, &batch, reinterpret_cast<fftw_complex*>(input.data()),
                                   modes, FFTW_FORWARD, FFTW_ESTIMATE);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    return output;
}

}  // namespace

Trial::Trial(const Transform& transform, unsigned seed) {
    using enum Transform::Type;
    const Transform forward{transform.size, transform.batch, transform.type == c2c ? c2c : r2c};
    std::mt19937 random(seed);
    input.resize(forward.input().reach());
    // Single precision holds these exactly.
    for (double& value : input) value = static_cast<double>(random() >> 8) * 0x1p-23 - 1;
    output = by_fftw(forward, input);
    if (transform.type != c2r) return;
    std::swap(input, output);
    for (double& value : output)
        value *= static_cast<double>(transform.size[0] * transform.size[1] * transform.size[2]);
}

double relative_error(std::span<const double> found, std::span<const double> expected) {
    double error = 0;
    double total = 0;
    for (std::size_t i = 0; i < std::min(found.size(), expected.size()); ++i) {
        error += (found[i] - expected[i]) * (found[i] - expected[i]);
        total += expected[i] * expected[i];
    }
    return std::sqrt(error / total);
}

}  // namespace spinodal
