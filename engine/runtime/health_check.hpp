#pragma once

#include "engine/runtime/run_state.hpp"

namespace spinodal {

/// Judges each state that a run comes to against its last good one, and keeps the first sign of trouble.
class HealthCheck {
public:
    HealthCheck(const Solver& solver, const RunState& run) : solver_(solver), run_(run) {}

    /// Once the run has accepted a start or a change.
    void restart(const SafeStep& safe);

    /// `blew_up`, `energy_rose` or `none`.
    Failure verdict(const Measurement& next) const;
    /// Once the run has accepted a state with that verdict.
    void review(Failure verdict, const Scenario& scenario);

    /// A run goes on without them, so they only warn.
    void review_requirements(const Observations& observed);

    /// The first since the last change: a rise of the energy, a cap, too coarse a grid, or a logarithm at its
    /// floor.
    const std::string& warning() const { return warning_; }
    void set_warning(std::string warning) { warning_ = std::move(warning); }

    void exchange(const Archive& archive);

private:
    const EquationSystem& model() const { return solver_.model.host(); }
    bool energy_rose(const Measurement& next) const;

    const Solver& solver_;
    const RunState& run_;
    StepClock began_;                     ///< At the latest start or change.
    double calm_extent_ = 0;              ///< max |u| when the energy last fell.
    std::vector<double> cutoff_damping_;  ///< Empty until it is needed.
    Observations first_observations_;     ///< A source that has died away is judged by its size then.
    std::string warning_;
};

}  // namespace spinodal
