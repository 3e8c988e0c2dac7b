#pragma once

#include <algorithm>

#include "engine/model/formula/range.hpp"
#include "engine/solver/stepping/stage_solver.hpp"

namespace spinodal {

/// The span of time that one step covers.
struct Step {
    double start = 0;
    double dt = 0;
    Range times{-INFINITY, INFINITY};  ///< At which the equations may be evaluated, as for a CalmStep.

    /// The time for a stage that lies so far along the step, from 0 to 1.
    double at(double share) const { return std::max(times.low, std::min(start + share * dt, times.high)); }
};

/// The local error of a step is `factor` times the solver's correction, and goes as that power of the step.
struct ErrorEstimate {
    double factor = 1;
    int power = 2;
};

/// The formula of an implicit method, and its memory of earlier steps. It chooses no step, and judges none.
class Method {
public:
    /// As many states as its Scheme declares. At the start, the first is `span`·du/dt where the Scheme asks
    /// for that, and else 0.
    using Memory = std::vector<Buffer>;

    Method(StageSolver& solver, Memory& memory, double span)
        : solver_(solver), memory_(memory), span_(span) {}
    virtual ~Method() = default;

    /// Leaves the state at the end of the step in the solver's guess. A last correction may still be under
    /// way, and may yet fail. Its history is unchanged until accept().
    virtual Failure attempt(const Buffer& state, const Step& step) = 0;
    /// Of that attempt. Only a method with a tolerance is asked.
    virtual ErrorEstimate estimate_error(double /*dt*/) { return {}; }
    virtual void accept(double /*dt*/) {}

    /// All that it remembers besides its states.
    virtual void exchange(const Archive& archive) { archive("span", span_); }

protected:
    StageSolver& solver_;
    Memory& memory_;
    double span_;
};

using MethodMaker = std::unique_ptr<Method>(StageSolver&, Method::Memory&, double span);
MethodMaker make_backward_euler, make_dirk2, make_dirk4, make_bdf3, make_midpoint;

}  // namespace spinodal
