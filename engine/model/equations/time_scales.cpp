#include "engine/model/equations/time_scales.hpp"

#include "engine/model/equations/small_waves.hpp"

namespace spinodal {
namespace {

double undamped_rate(const SmallWaves& waves) {
    const SmallWaves::Matrix stiff = waves.stiff_part();
    SmallWaves::Matrix rest = waves.other_part();
    double rate = 0;
    for (const std::complex<double> value : eigenvalues(waves.jacobian()))
        rate = std::max(rate, value.real() + std::abs(value.imag()));
    const double whole = spectral_radius(rest);
    for (std::size_t i = 0; i < rest.size() && whole > 0; ++i) {
        for (std::complex<double>& entry : rest[i])
            entry *= std::clamp(1 + stiff[i][i].real() / whole, 0.0, 1.0);
    }
    return std::max(rate, spectral_radius(rest));
}

}  // namespace

TimeScales time_scales(const EquationSystem& system, const std::vector<std::vector<double>>& states) {
    constexpr int samples = 16;
    const Grid& grid = system.graph.grid();
    double lowest = INFINITY;
    double highest = 0;
    for (int axis = 0; axis < grid.axes; ++axis) {
        lowest = std::min(lowest, grid.unit(axis));
        highest = std::hypot(highest, grid.nyquist(axis));
    }
    TimeScales scales;
    SmallWaves waves(system);
    const auto include = [&](const std::array<double, 3>& direction) {
        const auto fastest_at = [&](double k) {
            waves.set_wave(k, direction);
            return spectral_radius(waves.jacobian());
        };
        scales.grid_rate = std::max(scales.grid_rate, fastest_at(highest));
        // The longest wave counts even where it only decays. Noise keeps up waves of about eight points too.
        scales.pattern_rate =
            std::max(scales.pattern_rate, fastest_at(system.is_noisy() ? highest / 4 : lowest));
        for (int i = 0; i <= samples; ++i) {
            waves.set_wave(lowest * std::pow(highest / lowest, static_cast<double>(i) / samples), direction);
            scales.pattern_rate = std::max(scales.pattern_rate, undamped_rate(waves));
        }
    };
    for (const std::vector<double>& state : states) {
        for (const double place : waves.places()) {
            waves.set_state(state, place);
            std::ranges::for_each(waves.directions(), include);
        }
    }
    return scales;
}

std::vector<double> stiff_damping(const EquationSystem& system, std::span<const double> state, double k) {
    SmallWaves waves(system);
    waves.set_state(state, 0.5);
    waves.set_wave(k, {1, 0, 0});
    std::vector<double> rates(system.fields.size());
    const SmallWaves::Matrix stiff = waves.stiff_part();
    for (std::size_t i = 0; const int field : system.studied_fields()) {
        rates[field] = -stiff[i][i].real();
        ++i;
    }
    return rates;
}

}  // namespace spinodal
