#include "engine/solver/stepping/controller.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace spinodal {
namespace {

/// What a step may be off by straight after a gentle change, as a share of the pattern, and by how much that
/// then falls with each step.
constexpr double most_error = 0.01;
constexpr double leeway_lost = 2;

/// A field's mean is also judged against its change over so many steps, since a uniform field varies in time
/// alone.
constexpr double steps_of_the_mean = 10;

/// A field that starts from rest grows as a power of the time, so its relative error is the same for any
/// first step. An error passes if it amounts to a delay of this share of the grid's time scale, and is no
/// more than a few times the step's change.
constexpr double unnoticed_share = 1e-8;
constexpr double most_excused_changes = 4;

}  // namespace

void Controller::restart(const Scheme& scheme, double tolerance, std::optional<double> first_step,
                         const SafeStep& safe, bool is_gentle) {
    rule_ = scheme.rule;
    tolerance_ = tolerance;
    first_step_ = first_step;
    model_time_ = safe.dt;
    grid_time_ = safe.grid_time;
    leeway_ = is_gentle ? std::max(1.0, most_error / tolerance) : 1;
}

void Controller::start(std::span<const FieldSizes> sizes) {
    // The error of a first-order step goes with the square of the change that it makes.
    double dt = model_time_;
    for (const FieldSizes& field : sizes) {
        if (field.lag.deviation > 0)
            dt = std::min(
                dt, 0.1 * std::sqrt(tolerance_) * grid_time_ * field.value.deviation / field.lag.deviation);
    }
    dt_ = std::max(first_step_.value_or(dt), 1e-6 * grid_time_);
    last_error_ = 1;
    last_ideal_ = 0;
}

void Controller::look_ahead(double time, double calm) {
    // A pulse may be shorter still than that delay.
    const double resolution = 64 * std::numeric_limits<double>::epsilon() * time;
    unnoticed_delay_ = std::min(unnoticed_share * grid_time_, std::max(tolerance_ * calm, resolution));
}

double evened(double dt, double left) {
    const double steps = std::ceil(left / dt - 1e-6);
    return steps <= 4 ? left / std::max(1.0, steps) : dt;
}

double Controller::strictness(double dt) const {
    return std::clamp(dt / (1000 * model_time_), 1.0, rule_.most_strictness);
}

Controller::Judgement Controller::judge(std::span<const FieldSizes> sizes, ErrorEstimate estimate,
                                        std::span<const double> floors, double dt) const {
    const double tolerance = tolerance_ / strictness(dt);
    Judgement worst;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        const auto& [error, value, lag, change] = sizes[i];
        const double floor = floors[i] + change.rms() * std::min(most_excused_changes, unnoticed_delay_ / dt);
        const double of_pattern = tolerance * value.deviation + floor;
        const double of_mean =
            of_pattern + tolerance * steps_of_the_mean * std::max(std::abs(change.mean), std::abs(lag.mean));
        const double share =
            estimate.factor * (error.deviation / of_pattern + std::abs(error.mean) / of_mean);
        if (!std::isfinite(share + value.rms())) return {INFINITY};
        if (share > worst.error) worst = {share, estimate.factor * error.rms() > change.rms() / 20};
    }
    return worst;
}

void Controller::accept(double dt, double error, int power, bool may_grow) {
    // What the leeway excuses is no reason for the steps to grow.
    may_grow &= error <= 1;
    const double steady = std::pow(rule_.safety, power / (rule_.integral - rule_.proportional));
    error = std::max(error > steady ? std::max(steady, error / leeway_) : error, 1e-3);
    // The step that would have had an error of 1. Where that shrinks, it will shrink again.
    const double ideal = dt * std::pow(error, -1.0 / power);
    const double before = std::exchange(last_ideal_, error > 0.05 && leeway_ == 1 ? ideal : 0);
    const double trend = rule_.foresees && before > 0 ? std::clamp(ideal / before, 0.4, 1.0) : 1;
    const double ratio = std::min(trend * rule_.safety * std::pow(error, -rule_.integral / power) *
                                      std::pow(last_error_, rule_.proportional / power),
                                  may_grow ? rule_.most_growth : 1);
    last_error_ = error;
    leeway_ = std::max(1.0, leeway_ / leeway_lost);
    // A step that a stop cut short says little about the next.
    dt_ = ratio >= 1 ? std::max(dt_, dt * ratio) : dt * ratio;
}

void Controller::reject(double dt, std::optional<double> error, int power) {
    dt_ =
        dt * (error && std::isfinite(*error) ? std::max(0.05, 0.8 * std::pow(*error / leeway_, -1.0 / power))
                                             : 0.5);
}

void Controller::exchange(const Archive& archive) {
    archive("dt", dt_);
    archive("last_error", last_error_);
    archive("leeway", leeway_);
    if (rule_.foresees) archive("last_ideal", last_ideal_);
}

}  // namespace spinodal
