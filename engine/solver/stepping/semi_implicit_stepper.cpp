// Fixed steps of the semi-implicit scheme, enqueued in batches.

#include "engine/model/equations/events.hpp"
#include "engine/solver/stepping/semi_implicit.hpp"
#include "engine/solver/stepping/stepper.hpp"

namespace spinodal {
namespace {

class SemiImplicitStepper : public Stepper {
public:
    SemiImplicitStepper(Space& space, DeviceModel& model)
        : space_(space), model_(model), scheme_(make_semi_implicit(space, model)) {}

    void warm_up() override {
        Buffer state = space_.make_state();
        scheme_->advance(state, 0, 1, 0, {});
        space_.pipeline().queue().finish();
    }

    void restart(const Scenario& scenario, const SafeStep& safe, Change /*change*/) override {
        settings_ = {
            .stabilizer = scenario.stabilizer.value_or(scenario.step ? 0 : safe.stabilizer),
            .curvatures = safe.curvatures,
            .dealias = scenario.dealias_divisor(),
            .seed = scenario.seed,
            .cg_cap = static_cast<int>(scenario.cg_iterations),
            .cg_tolerance = scenario.cg_tolerance.value_or(SemiImplicit::Settings().cg_tolerance),
            .solve_tolerance = scenario.cg_tolerance.value_or(SemiImplicit::Settings().solve_tolerance)};
        if (DeviceSchedule* schedule = scheme_->schedule()) schedule->forget_solutions();
        events_ = Events(model_.host(), safe.means);
    }

    void resolve(Scenario& scenario, const StepClock& clock) const override {
        scenario.scheme = scheme();
        scenario.step = clock.dt();
        scenario.stabilizer = settings_.stabilizer;
    }

    std::string scheme() const override { return "semi-implicit"; }

    std::optional<Effort> advance(Buffer& state, Buffer& fields, StepClock& clock, std::int64_t steps,
                                  double stop, const Vet& /*vet*/) override {
        while (steps > 0 && clock.time() != stop) {
            const std::int64_t first = clock.step();
            const double time = clock.time();
            const StepClock::Stride stride = clock.advance(model_.host().is_driven() ? 1 : steps, stop);
            if (model_.host().is_driven()) {
                step_in_parts(state, first, time, stride.dt);
            } else {
                scheme_->advance(state, first, stride.steps, stride.dt, settings_);
            }
            model_.set_time(clock.time());
            steps -= stride.steps;
        }
        scheme_->finish(state, fields);
        return std::nullopt;
    }

    void exchange(const Archive& archive) override {
        std::string name = scheme();
        archive("scheme", name);
        if (DeviceSchedule* schedule = scheme_->schedule(); schedule != nullptr && name == scheme())
            schedule->exchange(archive);
    }

    std::size_t values_kept() const override {
        const DeviceSchedule* schedule = scheme_->schedule();
        return schedule != nullptr ? schedule->values_kept() : 0;
    }

private:
    /// In as many as it takes to pass over no event.
    void step_in_parts(Buffer& state, std::int64_t number, double time, double dt) {
        SemiImplicit::Settings settings = settings_;
        for (double left = dt; left > 0; ++settings.part) {
            const double now = time + (dt - left);
            const CalmStep calm = events_.limit(now, left, dt);
            // The textbook step takes the formulas at its start. A part takes them at its middle, which gives
            // a pulse its area to second order.
            model_.set_time(std::max(calm.dt < dt ? now + calm.dt / 2 : now, calm.times.low));
            scheme_->advance(state, number, 1, calm.dt, settings);
            left -= calm.dt;
        }
    }

    Space& space_;
    DeviceModel& model_;
    std::unique_ptr<SemiImplicit> scheme_;
    SemiImplicit::Settings settings_;
    Events events_;
};

}  // namespace

std::unique_ptr<Stepper> make_semi_implicit_stepper(Space& space, DeviceModel& model) {
    return std::make_unique<SemiImplicitStepper>(space, model);
}

}  // namespace spinodal
