#pragma once

#include "engine/fft/reduction.hpp"
#include "engine/solver/device_model.hpp"
#include "engine/solver/space.hpp"

namespace spinodal {

/// The equation du/dt = −A(u) μ(u) where A is not diagonal in k, for a mobility that varies or a mask
/// (kernels/solver/rhs.cl). It offers the operators of an iterative solve.
class RightHandSide {
public:
    /// What it will serve. The semi-implicit scheme has f″ replaced by S and the mobility held still.
    enum class Scheme { semi_implicit, implicit };

    struct Coefficients {
        std::vector<double> terms;  ///< From DeviceModel::terms().
        int dealias = 0;
        Int4 draw{};
    };

    virtual ~RightHandSide() = default;

    /// h du/dt at a state, which the operators below then refer to. The state loses the modes that dealiasing
    /// drops.
    void evaluate(Buffer& state, Coefficients coefficients, Buffer& change);
    /// The Jacobian of u − h du/dt, times x.
    void apply(const Buffer& x, Buffer& product);
    /// Divides by the Jacobian of a uniform box. The result has no conserved means.
    virtual void precondition(Buffer& r) = 0;
    /// Removes what the right-hand side conserves: the means of the conserved fields, over each piece of the
    /// domain.
    virtual void remove_means(Buffer& state) = 0;

protected:
    /// As in kernels/solver/rhs.cl.
    enum Task : int { evaluate_task, linearise_task, apply_task, damp_task };

    RightHandSide(Space& space, const DeviceModel& model, Scheme scheme);

    virtual void run(Task task, const Buffer& input, Buffer& output) = 0;

    /// For its kernels.
    Generated generated() const;
    /// Room for that many values of each field where the condition holds, and else none.
    Buffer room_for(std::size_t count, bool needed) const;
    /// To be called once the mobility is known.
    void total_mobility();
    void precondition_spectrum(Buffer& spectrum);

    Space& space_;
    Pipeline& pipeline_;
    const DeviceModel& model_;
    const bool implicit_;
    const bool varies_;
    Coefficients coefficients_;
    Buffer kept_;  ///< The fields at which it was evaluated.
    Buffer mobility_;
    Buffer mobility_change_;
    Buffer mobility_totals_;

private:
    cl::Program program_;
    Reduction total_mobility_;
    Kernel precondition_;
};

bool needs_rhs(const Space& space, const Model& model);
std::unique_ptr<RightHandSide> make_rhs(Space& space, const DeviceModel& model, RightHandSide::Scheme scheme);
std::unique_ptr<RightHandSide> make_spectral_rhs(Space& space, const DeviceModel& model,
                                                 RightHandSide::Scheme scheme);
std::unique_ptr<RightHandSide> make_masked_rhs(Space& space, const DeviceModel& model,
                                               RightHandSide::Scheme scheme);

}  // namespace spinodal
