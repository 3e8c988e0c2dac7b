#pragma once

#include "engine/solver/problem/device_schedule.hpp"
#include "engine/solver/problem/krylov.hpp"

namespace spinodal {

/// Any system's h du/dt, with the operators of an iterative solve. They all refer to the latest evaluation.
class RightHandSide {
public:
    RightHandSide(Space& space, const DeviceModel& model, Stepping stepping);

    /// The state loses the modes that dealiasing drops.
    void evaluate(Buffer& state, const StepControls& controls, Buffer& change) {
        ++space_.evaluations;
        schedule_.evaluate(state, change, controls);
    }
    /// A whole semi-implicit step, for a system that needs no products: adds the preconditioned change.
    void add_quotient(Buffer& state, const StepControls& controls) {
        ++space_.evaluations;
        schedule_.evaluate(state, state, controls, &divided_step_.bind(1));
    }

    /// The Jacobian of u − h du/dt, times x. For semi-implicit steps it is the stiff part of that.
    void apply(const Buffer& x, Buffer& product) {
        ++space_.evaluations;
        schedule_.apply(x, product);
    }
    /// Divides by the Jacobian of a uniform box. In a mask it fills the rest of the box with zeros, and
    /// solves there. The result has no conserved means.
    void precondition(Buffer& r);
    /// Those two together.
    LinearOperator jacobian();
    /// Removes what no step can change: the means of the conserved fields, over each piece of the domain that
    /// keeps its own, and the round-off that no real field has.
    void remove_fixed_parts(Buffer& state);

    /// For the solutions that it keeps.
    DeviceSchedule& schedule() { return schedule_; }

private:
    Space& space_;
    const DeviceModel& model_;
    DeviceSchedule schedule_;
    Kernel divide_;
    Kernel divided_step_;
    Kernel remove_fixed_parts_;
    Buffer box_spectrum_;  ///< For stencils whose fields are divided together.
};

}  // namespace spinodal
