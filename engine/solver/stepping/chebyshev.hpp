#pragma once

#include "engine/solver/problem/device_schedule.hpp"
#include "engine/solver/stepping/method.hpp"

namespace spinodal {

/// A stabilised explicit method of second order (kernels/solver/chebyshev.cl). With s stages it is stable
/// where h times the spectral radius of the Jacobian is below about 0.65 s², so its work grows as √h.
///
/// It has the stability polynomial of RKC (Sommeijer, Shampine and Verwer, J. Comput. Appl. Math. 88, 1998),
/// a + b Tₛ(w₀ + w₁z). Each stage here is the same blend of the start and of a normalised Tⱼ. The start then
/// drops out of the recurrence, which saves a fifth of the memory traffic.
class Chebyshev {
public:
    /// The states that it keeps.
    static constexpr std::size_t states = 4;
    /// The local error of a substep is the third difference of the states over this.
    static constexpr double error_divisor = 15;

    /// The numbers in its table of coefficients.
    static std::size_t table_size(Precision precision);

    Chebyshev(Space& space, DeviceModel& model);

    /// Round-off grows with the stages, so single precision has fewer.
    int most_stages() const { return most_stages_; }
    /// The largest h times the spectral radius for so many stages, and the fewest stages for such a product.
    double stability_bound(int stages) const { return bounds_.at(stages); }
    int stages_for(double product) const;

    /// For each stage; 0 where one launch makes many.
    std::size_t launches() const { return is_chained_ ? 0 : rates_.step_count(); }

    /// Keeps the modes with |m| < N/dealias; 0 keeps all.
    void set_dealias(int dealias) { dealias_ = dealias; }

    /// Enqueues a step as so many equal substeps. Where they come in threes, error() gets the sum of the
    /// third differences of each three. The state loses the modes that dealiasing drops.
    void advance(Buffer& state, const Step& step, int substeps, int stages);
    /// For the solutions that it keeps.
    DeviceSchedule& schedule() { return rates_; }
    const DeviceSchedule& schedule() const { return rates_; }
    Buffer& result() { return results_[0]; }
    const Buffer& error() const { return error_; }
    /// Two states that are free until the next call.
    std::pair<Buffer&, Buffer&> spares() { return {first_rates_, error_}; }

    /// h du/dt.
    const Buffer& change(Buffer& state, double time, double h);
    /// So many steps of the power iteration, from noise of each field's amplitude. Returns the state plus
    /// that noise times (hJ)ⁿ, for the last n and the one before.
    std::pair<const Buffer&, const Buffer&> iterate(Buffer& state, double time, double h,
                                                    std::span<const double> amplitudes, int iterations);

private:
    /// The stages from one up to another, as the kernel's plan numbers them. `time_of` gives the time of
    /// each.
    void run(Buffer& state, double h, Int4 plan, const std::function<double(int)>& time_of);

    Space& space_;
    DeviceModel& model_;
    int most_stages_;
    int dealias_ = 0;
    std::vector<double> bounds_;
    std::vector<double>
        times_;  ///< Of each stage's rates, as a share of its substep, in the order of the table.
    bool is_chained_ = false;
    DeviceSchedule rates_;
    Kernel stage_;
    Kernel perturb_;
    Buffer table_;
    std::array<Buffer, 2> results_;
    Buffer first_rates_;
    Buffer error_;
    Buffer stored_rates_;  ///< Where the last step of the schedule cannot make the stage.
    Buffer amplitudes_;
    Buffer counters_;
};

}  // namespace spinodal
