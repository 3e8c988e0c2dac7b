#pragma once

#include "engine/model/equations/events.hpp"
#include "engine/solver/stepping/controller.hpp"
#include "engine/solver/stepping/stepper.hpp"

namespace spinodal {

/// Takes steps with a Method: fixed ones, or those of a Controller. It retries those that fail, and lets none
/// pass over an event.
class ImplicitStepper : public Stepper {
public:
    ImplicitStepper(Space& space, DeviceModel& model);

    void warm_up() override { solver_->warm_up(); }
    void restart(const Scenario& scenario, const SafeStep& safe, Change change) override;
    void resolve(Scenario& scenario, const StepClock& clock) const override;
    std::string scheme() const override { return scheme_->name; }
    bool is_adaptive() const override { return tolerance_.has_value(); }

    std::optional<Effort> advance(Buffer& state, Buffer& fields, StepClock& clock, std::int64_t steps,
                                  double stop, const Vet& vet) override;
    void set_state_figures(const StateFigures& figures) override { solver_->set_state_figures(figures); }
    std::string warning() const override;

    const Buffer* fields_before(const Buffer& state, double share) override;

    void exchange(const Archive& whole) override;
    std::size_t values_kept() const override {
        return scheme_->history * previous_.size() + solver_->values_kept();
    }

private:
    void adaptive_step(Buffer& state, StepClock& clock, double stop, const Vet& vet);
    void fixed_step(Buffer& state, StepClock& clock, double stop, const Vet& vet);
    /// Makes a new Method, whose history is the change of the state over that span from that time.
    void start(const Buffer& state, double time, double span);
    /// The caller's verdict on the solver's guess, as the state at that time.
    Failure vetted(double time, const Vet& vet);
    /// With a longer history, differences of earlier states would bring back what the state had lost.
    bool drops_round_off() const { return is_adaptive() && scheme_->history == 1 && space_.is_spectral(); }
    void accept(Buffer& state, double dt);
    std::string explain(Failure failure) const;

    const Space& space_;
    DeviceModel& model_;
    std::unique_ptr<StageSolver> solver_;
    Method::Memory memory_;
    Buffer previous_;

    const Scheme* scheme_ = nullptr;
    StageSolver::Settings settings_;
    std::optional<double> tolerance_;
    bool splits_failed_steps_ = false;  ///< Fixed ones, where the user has named no scheme.
    std::int64_t seed_ = 0;
    Controller controller_;
    Events events_;

    std::unique_ptr<Method> method_;  ///< None until the first step, and after a switch.
    double part_ = 0;                 ///< The last part of a fixed step.
    bool first_ = true;
    std::int64_t steps_near_cap_ = 0;  ///< In a row.
    Effort effort_;
};

}  // namespace spinodal
