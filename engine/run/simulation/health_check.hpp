#pragma once

#include "engine/run/simulation/run_state.hpp"

namespace spinodal {

/// Judges each state that a run comes to against its last good one, and keeps the signs of trouble.
class HealthCheck {
public:
    HealthCheck(const Solver& solver, const RunState& run) : solver_(solver), run_(run) {}

    /// Once the run has accepted a start or a change.
    void restart();

    /// `blew_up`, `energy_rose` or `none`.
    Failure verdict(const Measurement& next) const;
    /// Once the run has accepted a state with that verdict.
    void review(Failure verdict, const Scenario& scenario);

    void review_requirements(const Observations& observed);
    /// Why the equations have ceased to have a meaning, if they have. The run must not go on.
    const std::string& fault() const { return fault_; }

    /// Those since the last change, on a line each, in the order of their coming. Each kind comes once.
    const std::string& warning() const { return warning_; }
    enum class Trouble { start, ill_posed, rise, caps, resolution, requirement, room };
    /// An empty text is none.
    void warn(Trouble kind, const std::string& text);

    void exchange(const Archive& archive);

private:
    const EquationSystem& model() const { return solver_.model.host(); }
    bool has_warned(Trouble kind) const { return (warned_ >> static_cast<unsigned>(kind) & 1) != 0; }
    bool energy_rose(const Measurement& next) const;

    const Solver& solver_;
    const RunState& run_;
    StepClock began_;                     ///< At the latest start or change.
    double calm_extent_ = 0;              ///< max |u| when the energy last fell.
    std::vector<double> cutoff_damping_;  ///< Empty until it is needed.
    Observations first_observations_;     ///< A source that has died away is judged by its size then.
    std::string warning_;
    unsigned warned_ = 0;  ///< A bit for each kind.
    std::string fault_;
};

}  // namespace spinodal
