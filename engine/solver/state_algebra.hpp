#pragma once

#include "engine/fft/reduction.hpp"
#include "engine/solver/space.hpp"

namespace spinodal {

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

    /// Inner products, which are means over the domain.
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

    /// Up to three sums of five states in all, in one sweep. Those states are read before any sum is written.
    void combine(const std::vector<Sum>& sums);
    void combine(Buffer& sum, const std::vector<Term>& terms) { combine({{sum, terms}}); }

    /// These wait for the device.
    Products products(const Buffer& a, const Buffer& b, const Buffer& c);
    /// max |u| over fields in real space.
    double largest(const Buffer& fields);

private:
    const Space& space_;
    std::size_t components_;
    std::size_t entries_;
    Program program_;
    Kernel combine_;
    Kernel make_real_;
    Reduction products_;
    Reduction largest_;
};

}  // namespace spinodal
