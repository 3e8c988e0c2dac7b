#pragma once

#include <future>

#include "engine/fft/reduction.hpp"
#include "engine/solver/device_model.hpp"

namespace spinodal {

/// Why an implicit step cannot be taken.
enum class Failure { none, blew_up, not_convex, cg_cap, newton_cap, error, energy_rose };

/// The work that went into a step.
struct Effort {
    int newton = 0;
    int cg = 0;
    bool near_cap = false;  ///< Some solve used over 70% of a cap.
};

/// Solves the equation of an implicit stage, u = base + h du/dt(u), for the schemes (kernels/stage.cl).
/// A scheme sets guess() and lag() = guess − base; a solve moves both, so that lag()/h is then du/dt.
/// Differences are never formed from whole fields, which is what lets single precision work.
class StageSolver {
public:
    struct Settings {
        double well_curvature = 0;
        int dealias = 0;
        int newton_cap = 1;
        double newton_tolerance = 0;  ///< On the RMS of a correction.
        int cg_cap = 1;
        double cg_tolerance = 0;  ///< On the preconditioned residual, relative to the first.
    };

    /// Root mean squares after a correction.
    struct Sizes {
        double correction = 0;
        double field = 0;
        double moving = 0;  ///< Of the field without a conserved mean.
    };

    struct Term {
        double weight;
        const Buffer& spectrum;
    };

    StageSolver(Pipeline& pipeline, const DeviceModel& model);

    /// Also forgets all that earlier solves have taught it.
    void configure(const Settings& settings);
    double round_off() const { return epsilon(pipeline_.precision()); }

    Buffer& guess() { return guess_; }
    Buffer& lag() { return lag_; }
    const Buffer& correction() const { return x_; }
    const Sizes& sizes() const { return sizes_; }
    Effort take_effort() { return std::exchange(effort_, {}); }

    /// Up to four terms.
    void combine(Buffer& sum, const std::vector<Term>& terms);
    /// h du/dt at a state.
    void find_change(const Buffer& state, double h, Buffer& change);
    /// The inverse transform, which holds until the next solve.
    const Buffer& to_field(const Buffer& spectrum);
    /// max |u| in real space.
    double largest(const Buffer& spectrum);

    /// The stage's residual at the guess, divided by h M k^2s.
    const Buffer& linearise(double h);
    /// One step of Newton's method.
    Failure correct(double h);
    /// Newton's method, to its tolerance.
    Failure solve(double h);

private:
    /// The kernels, being compiled side by side.
    struct Builds {
        std::future<Pass> linearise;
        std::future<Pass> iteration;
        std::future<cl::Program> algebra;
    };

    StageSolver(Pipeline& pipeline, const DeviceModel& model, Builds builds);
    Failure iterate(int& iterations, int& expected);
    Failure newton_step(double h, std::size_t number);

    Pipeline& pipeline_;
    const DeviceModel& model_;
    Settings settings_;
    Real4 terms_{};
    Int4 highest_{};
    std::array<int, 3>
        expected_{};  ///< The CG iterations that the latest first, second and later solve needed.
    Sizes sizes_;
    Effort effort_;

    Buffer guess_;
    Buffer lag_;
    Buffer x_;
    Buffer r_;
    Buffer p_;
    Buffer q_;
    Buffer curvature_;
    Buffer log_;  ///< The sums of the latest iterations.
    Pass linearise_;
    Pass iteration_;
    cl::Program algebra_;
    Reduction total_cg_;
    Reduction apply_correction_;
    Reduction largest_;
    Kernel to_change_;
    Kernel combine_;
};

}  // namespace spinodal
