#pragma once

#include <functional>

#include "engine/solver/implicit_scheme.hpp"
#include "engine/solver/stability.hpp"
#include "engine/solver/step_clock.hpp"

namespace spinodal {

/// Takes steps with an implicit scheme: fixed ones, or ones that it chooses, retrying those that fail.
class ImplicitStepper {
public:
    /// The caller's verdict on the state that a step would lead to.
    using Vet = std::function<Failure(const Buffer& state)>;

    ImplicitStepper(Space& space, DeviceModel& model);

    /// Forgets the history. Called whenever the model or the state changes from outside.
    void restart(const Scenario& scenario, const SafeStep& safe);
    void set_terrain(Terrain terrain) { solver_->set_terrain(std::move(terrain)); }
    /// Fills in the choices that it made.
    void resolve(Scenario& scenario) const;
    bool is_adaptive() const { return tolerance_.has_value(); }

    bool is_held_by_a_cap() const { return steps_near_cap_ >= 100; }

    /// One step, which does not pass `stop`. After StepFailed, the state and the clock are to be rolled back.
    Effort step(Buffer& state, StepClock& clock, double stop, const Vet& vet);
    /// Attempts that were thrown away, since the last call.
    std::int64_t take_rejections() { return std::exchange(rejections_, 0); }

    /// The fields that share of the last step before the state. They hold until the next step.
    const Buffer& fields_before(const Buffer& state, double share);

    /// Its history. To load, it must have been restarted with the same scenario.
    void exchange(const Archive& archive);

private:
    void start(const Buffer& state, double span, bool with_slope);
    void adaptive_step(Buffer& state, StepClock& clock, double stop, const Vet& vet);
    void fixed_step(Buffer& state, double time, double dt, const Vet& vet);
    double follow_schedules(double time, double dt);
    void accept(Buffer& state, double dt);
    std::string explain(Failure failure) const;

    const DeviceModel& model_;
    std::unique_ptr<StageSolver> solver_;
    ImplicitScheme::Memory memory_;
    Buffer previous_;

    const SchemeInfo* info_ = nullptr;
    StageSolver::Settings settings_;
    std::optional<double> tolerance_;
    double error_unit_ = 1;  ///< What the default tolerance counts in.
    std::optional<double> first_step_;
    double model_time_ = 1;  ///< A step that suits the model's interfaces,
    double grid_time_ = 1;   ///< and the time scale of the grid's finest mode.

    std::unique_ptr<ImplicitScheme> scheme_;  ///< None until the first step.
    double dt_ = 0;                           ///< The next step to try; with fixed steps, the last one taken.
    std::vector<double> parameter_scales_;    ///< The largest size of each so far.
    bool first_ = true;
    std::int64_t steps_near_cap_ = 0;  ///< In a row.
    Effort effort_;
    std::int64_t rejections_ = 0;
};

}  // namespace spinodal
