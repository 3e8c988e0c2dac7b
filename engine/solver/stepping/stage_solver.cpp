#include "engine/solver/stepping/stage_solver.hpp"

#include <cmath>

#include "engine/solver/stepping/bicgstab_stage_solver.hpp"
#include "engine/solver/stepping/cg_stage_solver.hpp"

namespace spinodal {

StageSolver::StageSolver(Space& space, DeviceModel& model)
    : space_(space),
      model_(model),
      algebra_(space),
      guess_(space.make_state()),
      lag_(space.make_state()),
      x_(space.make_state()),
      scratch_(space.pipeline().make_field()) {
    algebra_.join_parts_of(model.host());
    if (model.host().log_argument >= 0) logarithms_.emplace(space, model);
}

void StageSolver::configure(const Settings& settings) {
    settings_ = settings;
    effort_ = {};
    is_correcting_ = false;
    round_off_.clear();
    if (schedule() != nullptr) schedule()->forget_solutions();
}

StepControls StageSolver::controls(double h) const {
    return {.step = h,
            .noise_step = 2 * h,
            .damping = figures_.curvatures,
            .dealias = settings_.dealias,
            .log_floor = log_floor_,
            .draw = draw_,
            .solve_tolerance = settings_.cg_tolerance / 4,
            .approach = h > 0 ? 10 / h : 0};
}

void StageSolver::set_guess(const std::vector<Term>& terms) {
    combine(guess_, terms);
    has_shown_guess_ = false;
}

void StageSolver::find_change(const Buffer& state, double time, double h) {
    model_.set_time(time);
    log_floor_ = figures_.least_log_argument / 4;
    combine({{guess_, {{1, state}}}, {lag_, {}}});
    evaluate(h, x_);
    lag_.copy_from(x_);
}

const Buffer& StageSolver::to_fields(const Buffer& state) {
    space_.to_fields(state, scratch_);
    return scratch_;
}

std::vector<FieldSizes> StageSolver::finish_sizes(bool by_extremes) {
    std::vector<FieldSizes> found = algebra_.finish_sizes();
    if (!by_extremes) return found;
    for (std::size_t i = 0; const Range error : algebra_.ranges(to_fields(x_))) {
        found[i].error = {(error.low + error.high) / 2, error.width() / 2};
        // The range is that of the state before, which a field that starts from rest does not have.
        found[i].value.deviation =
            std::max(found[i].value.deviation, (figures_.ranges[i].max - figures_.ranges[i].min) / 2);
        ++i;
    }
    return found;
}

std::vector<double> StageSolver::floors(std::span<const FieldSizes> sizes) const {
    const Precision precision = space_.pipeline().precision();
    std::vector<double> all;
    for (const FieldSizes& field : sizes) {
        const double of_rates =
            round_off_.empty() ? 0 : round_off_[all.size()] * std::min(1.0, h_ / round_off_h_);
        all.push_back(std::max(8 * epsilon(precision) * field.value.rms(), 16 * of_rates) +
                      negligible(precision));
    }
    return all;
}

/// The guess solves its own stage exactly, once the lag is its change. So after a nudge in its last digits, a
/// correction is round-off alone.
bool StageSolver::renew_round_off() {
    if (!round_off_.empty() && h_ <= 2 * round_off_h_) return false;
    const std::vector<FieldSizes> before = sizes(guess_);
    find_change(guess_, model_.host().time(), h_);
    set_guess({{1 + epsilon(space_.pipeline().precision()), guess_}});
    start_correction(std::nextafter(model_.host().time(), 0.0), h_);
    bool is_sound = finish_correction() == Failure::none;
    effort_.near_cap = false;
    round_off_.clear();
    for (const FieldSizes& field : sizes(guess_)) {
        // A guess that Newton's method left far from any solution has huge rates, and huge round-off in them.
        const FieldSizes& earlier = before[round_off_.size()];
        is_sound &= field.lag.rms() <= 1e3 * (earlier.value.rms() + earlier.lag.rms() + earlier.error.rms());
        round_off_.push_back(field.error.rms());
    }
    if (!is_sound) std::ranges::fill(round_off_, 0);
    round_off_h_ = h_;
    round_off_age_ = 0;
    return true;
}

void StageSolver::count_step() {
    if (!round_off_.empty() && ++round_off_age_ == 20) round_off_.clear();
}

void StageSolver::start_correction(double time, double h) {
    model_.set_time(time);
    log_floor_ = figures_.least_log_argument / 4;
    start_step(h, 0, settings_.cg_tolerance);
}

Failure StageSolver::solve(double time, double h) {
    model_.set_time(time);
    log_floor_ = figures_.least_log_argument / 4;
    if (logarithms_) least_argument_ = logarithms_->look(guess_, 0).least;
    // From its floor, an argument climbs by less than a decade an iteration.
    const int cap = settings_.newton_cap * (is_steep() ? 4 : 1);
    double tolerance = settings_.cg_tolerance;
    double before = 0;
    bool had_converged = false;
    const Precision precision = space_.pipeline().precision();
    for (int i = 0; i < cap; ++i) {
        // A guess far below the floor has a huge residual, of which a rough solve would leave too much.
        if (logarithms_ && least_argument_ < 0) {
            const double floor = std::max(log_floor_, least_log_floor(precision));
            tolerance = std::max(tolerance * floor / (floor - least_argument_),
                                 std::min(tolerance, 100 * epsilon(precision) + 1e-11));
        }
        start_step(h, i, tolerance);
        start_sizes(guess_);
        if (const Failure failure = finish_correction(); failure != Failure::none) return failure;
        effort_.near_cap |= i + 1 > 0.7 * cap;
        const double share = remaining_share();
        if (!std::isfinite(share)) return Failure::blew_up;
        // Corrections that shrink by a factor θ leave θ/(1 − θ) of the last.
        const double shrinking = std::max(share / std::exchange(before, share), tolerance);
        const bool extrapolates = settings_.is_watched && !is_steep() && shrinking < 0.5;
        const bool has_converged = share * (extrapolates ? shrinking / (1 - shrinking) : 1) <= 1;
        // A cell that leaves its bound hardly moves at first.
        const bool is_confirmed =
            std::exchange(had_converged, has_converged) || !model_.host().has_penalties();
        if ((!logarithms_ || have_logarithms_settled(has_converged)) && has_converged && is_confirmed)
            return Failure::none;
        // Around a kink the iterates may cycle, and the solution then lies between them.
        if (!logarithms_ && !model_.host().has_penalties() && std::isfinite(shrinking) && shrinking > 0.8) {
            combine({{guess_, {{1, guess_}, {-0.5, x_}}}, {lag_, {{1, lag_}, {-0.5, x_}}}});
            before = 0;
        }
        // Where the next correction should be too small to matter, a rough solve is enough to confirm that.
        const bool confirms = settings_.is_watched && !is_steep() && tolerance * share < 1;
        tolerance = confirms ? std::max(0.3, settings_.cg_tolerance) : settings_.cg_tolerance;
    }
    return Failure::newton_cap;
}

bool StageSolver::have_logarithms_settled(bool has_converged) {
    const double lowest = least_log_floor(space_.pipeline().precision());
    const auto [least, change] = logarithms_->look(guess_, std::max(log_floor_, 8 * lowest));
    least_argument_ = least;
    if (!has_converged || change > 0.1) return false;
    if (least >= log_floor_ || log_floor_ <= lowest) return true;
    // The tangent has the value that the true logarithm has at about this argument.
    log_floor_ *= std::exp(least / log_floor_ - 1) / 2;
    return false;
}

double StageSolver::remaining_share() {
    const std::vector<FieldSizes> found = finish_sizes(false);
    const std::vector<double> least = floors(found);
    double worst = 0;
    for (std::size_t i = 0; i < found.size(); ++i) {
        const double variation = found[i].value.deviation + found[i].lag.deviation;
        const double of_pattern = settings_.newton_tolerance * variation + least[i];
        const double of_mean = of_pattern + settings_.newton_tolerance * 10 * std::abs(found[i].lag.mean);
        const double share = found[i].error.deviation / of_pattern + std::abs(found[i].error.mean) / of_mean;
        if (!std::isfinite(share + of_mean)) return NAN;
        worst = std::max(worst, share);
    }
    return worst;
}

void StageSolver::start_step(double h, std::size_t number, double tolerance) {
    h_ = h;
    start_newton_step(h, number, tolerance);
    is_correcting_ = true;
}

Failure StageSolver::finish_correction() {
    if (!std::exchange(is_correcting_, false)) return Failure::none;
    int iterations = 0;
    const Failure failure = finish_newton_step(iterations);
    ++effort_.newton;
    effort_.cg += iterations;
    effort_.near_cap |= iterations > 0.7 * settings_.cg_cap;
    return failure;
}

void StageSolver::exchange(const Archive& archive) {
    if (schedule() != nullptr) schedule()->exchange(archive);
    archive("round_off", round_off_);
    archive("round_off_step", round_off_h_);
    archive("round_off_age", round_off_age_);
    if (!round_off_.empty() && round_off_.size() != model_.host().fields.size()) archive.refuse("round_off");
}

void StageSolver::warm_up() {
    configure({});
    combine(lag_, {});
    start_correction(0, 0);
    finish_correction();
}

std::unique_ptr<StageSolver> make_stage_solver(Space& space, DeviceModel& model) {
    if (const DiagonalCode* code = model.diagonal(Stepping::implicit))
        return std::make_unique<CgStageSolver>(space, model, *code);
    return std::make_unique<BiCgStabStageSolver>(space, model);
}

}  // namespace spinodal
