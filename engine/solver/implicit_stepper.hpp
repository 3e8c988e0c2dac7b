#pragma once

#include "engine/solver/implicit_scheme.hpp"
#include "engine/solver/stepper.hpp"

namespace spinodal {

/// Takes steps with an implicit scheme: fixed ones, or ones that it chooses, retrying those that fail.
class ImplicitStepper : public Stepper {
public:
    ImplicitStepper(Space& space, DeviceModel& model);

    void warm_up() override { solver_->warm_up(); }
    void restart(const Scenario& scenario, const SafeStep& safe, Change change) override;
    void resolve(Scenario& scenario, const StepClock& clock) const override;
    bool is_adaptive() const override { return tolerance_.has_value(); }

    std::optional<Effort> advance(Buffer& state, Buffer& fields, StepClock& clock, std::int64_t steps,
                                  double stop, const Vet& vet) override;
    void set_stiffness(const StiffnessEstimate& stiffness) override { solver_->set_stiffness(stiffness); }
    std::string warning() const override;

    const Buffer* fields_before(const Buffer& state, double share) override;

    void exchange(const Archive& whole) override;
    std::size_t states_kept() const override { return memory_.size(); }

private:
    void start(const Buffer& state, double span, bool with_rate);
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
    double leeway_ = 1;                ///< The factor on the tolerance, after a gentle change.
    std::int64_t steps_near_cap_ = 0;  ///< In a row.
    Effort effort_;
    bool has_fields_ = false;  ///< A solve works out those of its result.
};

}  // namespace spinodal
