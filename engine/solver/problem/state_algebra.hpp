#pragma once

#include <cmath>

#include "engine/device/fft/reduction.hpp"
#include "engine/model/equations/equation_system.hpp"
#include "engine/model/formula/range.hpp"
#include "engine/solver/problem/space.hpp"

namespace spinodal {

/// A field that is smaller than this counts as 0, since the solvers' sums of squares would underflow.
constexpr double negligible(Precision precision) {
    return precision == Precision::fp32 ? 1e-13 : 1e-100;
}

/// How one field of a state is distributed over the domain.
struct Spread {
    double mean = 0;
    double deviation = 0;  ///< The RMS about that mean.

    double rms() const { return std::hypot(mean, deviation); }
};

/// Of one field, in the four states that StateAlgebra::sizes() takes.
struct FieldSizes {
    Spread error;
    Spread value;
    Spread lag;
    Spread change;  ///< The value less that of an earlier state.
};

/// Arithmetic on states (kernels/solver/state_algebra.cl).
class StateAlgebra {
public:
    struct Term {
        double weight;
        const Buffer& state;
    };

    struct Sum {
        Buffer& state;
        std::vector<Term> terms;
    };

    /// Inner products, which are means over the domain, with the weights of weigh().
    struct Products {
        double aa;
        double ab;
        double ac;
        double bb;
    };

    /// For states of so many components, or else for those of the fields.
    explicit StateAlgebra(const Space& space, std::size_t components = 0);

    Buffer make_state() const { return space_.make_state(components_); }
    const Space& space() const { return space_; }
    /// Removes the round-off that no real field has.
    void make_real(Buffer& state);
    /// Removes the modes that are round-off beside their field's pattern, so that they seed no instability
    /// which the exact solution does not have (Krasny, J. Fluid Mech. 167, 1986). Stencils have no modes.
    void drop_round_off(Buffer& state, std::span<const FieldSizes> sizes);

    /// Up to three sums of six states in all, in one sweep. Those states are read before any sum is written.
    void combine(const std::vector<Sum>& sums);
    void combine(Buffer& sum, const std::vector<Term>& terms) { combine({{sum, terms}}); }

    /// The first halves of products() and sizes(), which only enqueue.
    Reduction::Groups start_products(const Buffer& a, const Buffer& b, const Buffer& c) {
        return products_.groups(a, b, c, weights_, space_.mesh());
    }
    void start_sizes(const Buffer& error, const Buffer& value, const Buffer& lag, const Buffer& earlier);

    /// These wait for the device.
    Products products(const Buffer& a, const Buffer& b, const Buffer& c);
    std::vector<FieldSizes> sizes(const Buffer& error, const Buffer& value, const Buffer& lag,
                                  const Buffer& earlier) {
        start_sizes(error, value, lag, earlier);
        return finish_sizes();
    }
    std::vector<FieldSizes> finish_sizes();
    /// The extremes of each of these fields, which are in real space.
    std::vector<Range> ranges(const Buffer& fields);

    /// From now on each component of a velocity has the sizes of the whole, and so has each slot of a sparse
    /// family.
    void join_parts_of(const EquationSystem& system);
    /// From now on, inner products count each field in units of its own variation in that state, or of those
    /// changes to it where they are larger. So no field swamps another in a solve.
    void weigh(const Buffer& state, const Buffer& change, const Buffer& other_change);

private:
    /// Enqueues a kernel that leaves so many results for each of its groups.
    void start_totals(Kernel& kernel, std::size_t results);
    /// Those of each field, over those ranks.
    std::vector<std::vector<double>> totals_by_field(const Communicator& ranks) const;

    const Space& space_;
    std::size_t components_;
    std::size_t entries_;
    std::vector<std::pair<std::size_t, std::size_t>>
        joined_;          ///< The first field of each whole, and the one after its last.
    std::size_t shares_;  ///< The work-groups for each field.
    Program program_;
    Kernel combine_;
    Kernel make_real_;
    Reduction products_;
    Kernel drop_;
    Kernel sizes_;
    Kernel ranges_;
    Buffer groups_;
    Readback readback_;
    Buffer weights_;
    Buffer thresholds_;
};

}  // namespace spinodal
