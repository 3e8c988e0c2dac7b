#pragma once

#include "engine/solver/problem/stability.hpp"
#include "engine/solver/stepping/schemes.hpp"

namespace spinodal {

/// A step of at most dt, with so much time left to a stop. The last few are made equal, so that none is a
/// sliver.
double evened(double dt, double left);

/// Judges the error of a step, and chooses the next one. It knows nothing of the Method but its row in the
/// table of schemes, and nothing of the fields but their sizes.
///
/// Each field is judged alone, against its present standard deviation, so neither its units nor its offset
/// nor any other field matters. The worst field decides.
class Controller {
public:
    /// The error of a step, over what is allowed.
    struct Judgement {
        double error = 0;
        /// The worst field errs by a good part of its change, as if its rate were round-off.
        bool is_erratic = false;
    };

    /// For a run or a change of it. With `is_gentle` the steps go on as they were, with some leeway.
    void restart(const Scheme& scheme, double tolerance, std::optional<double> first_step,
                 const SafeStep& safe, bool is_gentle);
    /// The time scale of the grid's finest mode.
    double grid_time() const { return grid_time_; }
    /// Chooses a first step. The sizes' `lag` is the change of each field in a grid_time().
    void start(std::span<const FieldSizes> sizes);

    /// Before each step. The formulas of the time are calm for that long, which may be less than a
    /// grid_time().
    void look_ahead(double time, double calm);
    double next_step() const { return dt_; }
    void cap(double dt) { dt_ = std::min(dt_, dt); }
    /// Without any stop, the time would overflow at an equilibrium.
    void cap_for_endless_run() { cap(1e10 * model_time_); }

    /// An update lags by a step, and no estimate sees that error. So the steps stay short beside the time.
    void cap_for_updates(double time, int substeps) { cap(std::max(time / 200, model_time_ / 4) / substeps); }
    /// What the tolerances of such a step are divided by. Steps that are thousands of times as long as an
    /// interface takes to relax belong to a metastable wait, whose end magnifies every error.
    double strictness(double dt) const;
    /// The sizes' `error` is the solver's correction. `floors` are each field's round-off.
    Judgement judge(std::span<const FieldSizes> sizes, ErrorEstimate estimate, std::span<const double> floors,
                    double dt) const;
    bool passes(double error) const { return error <= leeway_; }
    void accept(double dt, double error, int power, bool may_grow);
    /// Shortens the step after one that was too inaccurate or, without an error, one that failed.
    void reject(double dt, std::optional<double> error, int power);
    /// Whether the steps have become too short to be worth trying.
    bool has_stalled() const { return dt_ < unnoticed_delay_ / 10; }

    void exchange(const Archive& archive);

private:
    StepRule rule_;
    double tolerance_ = 0;
    std::optional<double> first_step_;
    double model_time_ = 1;  ///< A step that suits the model's interfaces.
    double grid_time_ = 1;
    double unnoticed_delay_ = 0;  ///< Of the present step.

    double dt_ = 0;  ///< The next step to try.
    double last_error_ = 1;
    double last_ideal_ = 0;  ///< The step that would have had an error of 1, or 0 where that is not known.
    double leeway_ = 1;      ///< The factor on the tolerance, after a gentle change.
};

}  // namespace spinodal
