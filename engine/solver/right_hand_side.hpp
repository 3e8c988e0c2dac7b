#pragma once

#include "engine/solver/device_schedule.hpp"
#include "engine/solver/krylov.hpp"

namespace spinodal {

/// Any system's h du/dt, with the operators of an iterative solve. They all refer to the latest evaluation.
class RightHandSide {
public:
    RightHandSide(Space& space, const DeviceModel& model, Stepping stepping);

    /// The state loses the modes that dealiasing drops.
    void evaluate(Buffer& state, const StepControls& controls, Buffer& change);
    /// The Jacobian of u − h du/dt, times x. For semi-implicit steps it is the stiff part of that.
    void apply(const Buffer& x, Buffer& product) { schedule_.apply(x, product); }
    /// Divides by the Jacobian of a uniform box. In a mask it fills the rest of the box with zeros, and
    /// solves there. The result has no conserved means.
    void precondition(Buffer& r);
    /// Those two together.
    LinearOperator jacobian() {
        return {std::bind_front(&RightHandSide::apply, this),
                std::bind_front(&RightHandSide::precondition, this)};
    }
    /// Without a mask: adds that quotient to a state, which is a whole semi-implicit step.
    void add_quotient(const Buffer& change, Buffer& state) { divide(change, state, true); }
    /// Removes what no step can change: the means of the conserved fields, over each piece of the domain that
    /// keeps its own, and the round-off that no real field has.
    void remove_fixed_parts(Buffer& state);

private:
    struct Codes;
    RightHandSide(Space& space, const DeviceModel& model, Codes codes);
    void divide(const Buffer& dividend, Buffer& result, bool adds);

    Space& space_;
    const DeviceModel& model_;
    DeviceSchedule schedule_;
    DeviceUniforms divisor_;
    Program program_;
    Kernel divide_;
    Kernel remove_fixed_parts_;
    Buffer box_spectrum_;
    Int4 draw_{};
    Int4 highest_{};
};

}  // namespace spinodal
