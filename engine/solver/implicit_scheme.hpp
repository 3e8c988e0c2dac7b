#pragma once

#include "engine/solver/stage_solver.hpp"

namespace spinodal {

/// The formula of an implicit method, and its memory of earlier steps.
class ImplicitScheme {
public:
    /// States for it to keep what it likes in. At the start, the first is `span`·du/dt, or 0 if that is
    /// unknown.
    using Memory = std::array<Buffer, 3>;

    ImplicitScheme(StageSolver& solver, Memory& memory, double span)
        : solver_(solver), memory_(memory), span_(span) {}
    virtual ~ImplicitScheme() = default;

    /// Leaves the state after dt in the solver's guess. Its memory is unchanged until accept().
    virtual Failure attempt(const Buffer& state, double time, double dt) = 0;
    /// The local error of that attempt, over what the tolerance and round-off allow.
    virtual double error(double dt, double tolerance) = 0;
    virtual void accept(double dt) = 0;

    /// The next step over this one, given that error: after a success, or else for another attempt.
    virtual double step_ratio(double error) = 0;
    /// The error at which steps keep their length.
    virtual double steady_error() const = 0;

    /// All that it remembers besides its states.
    virtual void exchange(const Archive& archive) { archive("span", span_); }

protected:
    /// For errors in the maximum norm, where round-off is largest.
    double largest_error(const std::vector<StageSolver::Term>& terms, double tolerance) {
        solver_.combine(memory_[2], terms);
        return solver_.largest(memory_[2]) / (tolerance + 32 * solver_.round_off() * solver_.sizes().field);
    }

    StageSolver& solver_;
    Memory& memory_;
    double span_;
};

/// A row of the table of schemes (schemes.cpp).
struct SchemeInfo {
    using Maker = std::unique_ptr<ImplicitScheme>(StageSolver&, ImplicitScheme::Memory&, double span);

    std::string name;
    int order = 1;
    Maker* make = nullptr;  ///< None for the semi-implicit scheme.
    double tolerance = 0;   ///< The defaults.
    double cg_tolerance = 0;
    bool multistep = false;    ///< It starts at first order, and its steps must grow gradually.
    bool is_relative = false;  ///< Its tolerance is a share of the pattern, and not a value of the field.
};

SchemeInfo::Maker make_backward_euler, make_dirk2, make_bdf3;

/// Whether a scenario runs with one of the implicit schemes.
bool is_implicit(const Scenario& scenario);
/// The scheme that a scenario runs with, "auto" being decided.
const SchemeInfo& scheme_of(const Scenario& scenario);

}  // namespace spinodal
