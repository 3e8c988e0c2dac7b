#pragma once

#include <functional>

#include "engine/solver/problem/stability.hpp"
#include "engine/solver/stepping/stage_solver.hpp"
#include "engine/solver/stepping/step_clock.hpp"

namespace spinodal {

/// How adaptive steps take a change of the model. After a sharp one they start afresh, and follow the quick
/// relaxation that it sets off. A gentle one lets them step over that, so that a pattern keeps moving while a
/// slider is dragged.
enum class Change { sharp, gentle };

/// Moves a state and its clock on, by whichever scheme the scenario names.
class Stepper {
public:
    /// How the caller checks the state that a step would lead to, at that time. It also works out that
    /// state's fields, unless the step has left them in place.
    struct Vet {
        /// May enqueue its measurements before the step's error is known, so that one wait serves both.
        std::function<void(const Buffer& state, bool has_fields, double time)> preview;
        /// It may bring the state within its bounds. `is_previewed` says that it is as the preview saw it.
        std::function<Failure(Buffer& state, bool has_fields, double time, bool is_previewed)> verdict;
    };

    virtual ~Stepper() = default;

    /// Launches its kernels once, since some drivers finish compiling then.
    virtual void warm_up() = 0;
    /// Called whenever the model or the state changes from outside.
    virtual void restart(const Scenario& scenario, const SafeStep& safe, Change change) = 0;
    /// Fills in the choices that it made.
    virtual void resolve(Scenario& scenario, const StepClock& clock) const = 0;
    /// The name of the one that takes the steps now.
    virtual std::string scheme() const = 0;
    virtual bool is_adaptive() const { return false; }

    /// Takes up to that many steps, but does not pass `stop`. A scheme that can retry a step takes one, which
    /// `vet` has seen, and returns what it cost. Any other enqueues them all, and leaves the check to the
    /// caller. After StepFailed, the state and the clock are to be rolled back.
    virtual std::optional<Effort> advance(Buffer& state, Buffer& fields, StepClock& clock, std::int64_t steps,
                                          double stop, const Vet& vet) = 0;
    /// To be told about each state that is accepted.
    virtual void set_state_figures(const StateFigures& /*figures*/) {}
    /// What holds the steps back, if anything.
    virtual std::string warning() const { return {}; }

    /// The fields that share of the last step before the state, which hold until the next step. Null where
    /// the scheme keeps no earlier state.
    virtual const Buffer* fields_before(const Buffer& /*state*/, double /*share*/) { return nullptr; }

    /// Its history, and the count of numbers in that. To load, it must have been restarted with the same
    /// scenario.
    virtual void exchange(const Archive& /*archive*/) {}
    virtual std::size_t values_kept() const { return 0; }
};

/// These build their kernels, and throw where the driver refuses one.
std::unique_ptr<Stepper> make_semi_implicit_stepper(Space& space, DeviceModel& model);
std::unique_ptr<Stepper> make_implicit_stepper(Space& space, DeviceModel& model);
/// It starts with explicit steps, and builds the kernels of any later scheme when it first takes that.
std::unique_ptr<Stepper> make_switching_stepper(Space& space, DeviceModel& model);

}  // namespace spinodal
