#pragma once

#include <utility>

#include "engine/compute/archive.hpp"
#include "engine/solver/device_model.hpp"
#include "engine/solver/failure.hpp"
#include "engine/solver/state_algebra.hpp"

namespace spinodal {

/// The work that went into a step.
struct Effort {
    int newton = 0;
    int cg = 0;
    bool near_cap = false;  ///< Some solve used over 70% of a cap.
    int rejected = 0;       ///< Attempts at a step that were thrown away.
};

/// What f is like around the current state.
struct StiffnessEstimate {
    std::vector<double> curvatures;  ///< What stands in for each field's f″ in the preconditioner.
    bool is_steep = false;           ///< Somewhere a logarithm is near its limit.
};

/// Solves the equation of an implicit stage, u = base + h du/dt(u), for the schemes, by Newton's method.
/// A scheme sets guess() and lag() = guess − base; a solve moves both, so that lag()/h is then du/dt.
/// Differences are never formed from whole fields, which is what lets single precision work.
class StageSolver {
public:
    using Term = StateAlgebra::Term;

    struct Settings {
        int dealias = 0;
        int newton_cap = 1;
        double newton_tolerance = 0;  ///< On the RMS of a correction.
        int cg_cap = 1;
        double cg_tolerance = 0;  ///< On the preconditioned residual, relative to the first.
        bool confirms_roughly = false;
    };

    /// Root mean squares after a correction.
    struct Sizes {
        double correction = 0;
        double field = 0;
        double moving = 0;  ///< Of the fields without their conserved means.
    };

    virtual ~StageSolver() = default;

    /// Launches its kernels once.
    void warm_up();
    void configure(const Settings& settings);
    void set_stiffness(StiffnessEstimate stiffness) { stiffness_ = std::move(stiffness); }
    bool is_steep() const { return stiffness_.is_steep; }
    double round_off() const { return epsilon(space_.pipeline().precision()); }

    Buffer& guess() { return guess_; }
    Buffer& lag() { return lag_; }
    const Buffer& correction() const { return x_; }
    /// For a scheme that needs the sum of Newton's corrections.
    void set_correction(const std::vector<Term>& terms);
    const Sizes& sizes() const { return sizes_; }
    Effort take_effort() { return std::exchange(effort_, {}); }

    void combine(Buffer& sum, const std::vector<Term>& terms) { algebra_.combine(sum, terms); }
    void combine(const std::vector<StateAlgebra::Sum>& sums) { algebra_.combine(sums); }
    /// Whether each solve from now on leaves the fields of its result there, which some get for nothing.
    virtual bool show_in(Buffer& /*fields*/) { return false; }
    /// h du/dt at a state.
    virtual void find_change(const Buffer& state, double h, Buffer& change) = 0;
    /// The fields of a state, which hold until the next solve.
    const Buffer& to_fields(const Buffer& state);
    /// max |u| in real space.
    double largest(const Buffer& state) { return algebra_.largest(to_fields(state)); }

    /// One step of Newton's method, for a stage that ends at that time.
    Failure correct(double time, double h);
    /// Newton's method, to its tolerance.
    Failure solve(double time, double h);

protected:
    StageSolver(Space& space, DeviceModel& model);

    /// Solves for the correction of Newton step `number`, applies it, and sets the sizes.
    virtual Failure newton_step(double h, std::size_t number, double tolerance, int& iterations) = 0;

    Space& space_;
    DeviceModel& model_;
    StateAlgebra algebra_;
    Settings settings_;
    StiffnessEstimate stiffness_;
    Sizes sizes_;
    Buffer guess_;
    Buffer lag_;
    Buffer x_;
    Buffer scratch_;  ///< Fields, which a solve may use as it likes.

private:
    Failure counted_step(double h, std::size_t number, double tolerance);

    Effort effort_;
};

/// Conjugate gradients for a symmetric system in diagonal form, and else BiCGStab.
std::unique_ptr<StageSolver> make_stage_solver(Space& space, DeviceModel& model);

}  // namespace spinodal
