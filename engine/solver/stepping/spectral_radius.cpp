#include "engine/solver/stepping/spectral_radius.hpp"

namespace spinodal {
namespace {

/// A spectrum that is dense at its end is underestimated by about this.
constexpr double least_margin = 1.12;

}  // namespace

void SpectralRadius::restart(double guess) {
    *this = {};
    guess_ = guess;
}

void SpectralRadius::renew(Chebyshev& method, StateAlgebra& algebra, Buffer& state, double time,
                           std::span<const FieldSizes> sizes, int iterations) {
    const double round_off = epsilon(state.precision());
    std::vector<double> amplitudes;
    for (const FieldSizes& field : sizes) {
        const double own =
            10 * std::sqrt(round_off) * field.value.deviation + 1e4 * round_off * field.value.rms();
        amplitudes.push_back(own > 1e3 * negligible(state.precision()) ? own : std::sqrt(round_off));
    }
    // The size of a perturbation, over that of the noise.
    const auto size_of = [&](const Buffer& perturbed) {
        double square = 0;
        for (std::size_t i = 0;
             const FieldSizes& field : algebra.sizes(perturbed, perturbed, perturbed, state))
            square += std::pow(field.change.rms() / amplitudes[i++], 2);
        return std::sqrt(3 * square / static_cast<double>(sizes.size()));
    };
    double scale = radius_;
    if (scale == 0)
        scale = 2.5 * guess_ * size_of(method.iterate(state, time, 1 / guess_, amplitudes, 1).first);
    if (!std::isfinite(scale)) scale = guess_;
    // The iterates are not normalised, so a round only counts where its scale has kept them small, and above
    // round-off.
    for (int round = 0; round < 8 && scale > 0; ++round) {
        const auto [last, earlier] = method.iterate(state, time, 1 / (0.85 * scale), amplitudes, iterations);
        const double size = size_of(last);
        if (size > 5e-3 && size < 30) {
            scale *= 0.85 * size / size_of(earlier);
            break;
        }
        scale *= std::isfinite(size) ? std::clamp(std::pow(3 * size, 1.0 / iterations), 0.3, 4.0) : 4;
    }
    // A small stiff spot may escape the iteration, and only show in the steps.
    const bool is_unexplained = has_blown_up_ && scale < 1.05 * radius_;
    margin_ =
        is_unexplained ? std::min(1.2 * margin_, 4.0) : std::max(least_margin, (margin_ + least_margin) / 2);
    radius_ = scale;
    lifetime_ = std::clamp<std::int64_t>(age_ + lifetime_ / 2, 150, 4000);
    age_ = rejections_ = 0;
    is_due_ = has_blown_up_ = false;
}

void SpectralRadius::count_accepted(std::int64_t evaluations) {
    age_ += evaluations;
    is_due_ |= age_ >= lifetime_;
}

void SpectralRadius::count_rejected(double error) {
    has_blown_up_ |= !(error < 300);
    is_due_ |= has_blown_up_ || ++rejections_ >= 4;
}

void SpectralRadius::exchange(const Archive& archive) {
    archive("radius", radius_);
    archive("margin", margin_);
    archive("is_due", is_due_);
    archive("has_blown_up", has_blown_up_);
    archive("rejections", rejections_);
    archive("age", age_);
    archive("lifetime", lifetime_);
    if (!(value() >= 0)) archive.refuse("radius");
}

}  // namespace spinodal
