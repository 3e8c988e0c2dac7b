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

    /// Inner products, which are means over the domain.
    struct Products {
        double aa;
        double ab;
        double ac;
        double bb;
    };

    explicit StateAlgebra(const Space& space);

    /// Up to four terms, of which `sum` may be one.
    void combine(Buffer& sum, const std::vector<Term>& terms);

    /// These wait for the device.
    Products products(const Buffer& a, const Buffer& b, const Buffer& c);
    /// max |u| over fields in real space.
    double largest(const Buffer& fields);

private:
    std::size_t entries_;
    cl::Program program_;
    Kernel combine_;
    Reduction products_;
    Reduction largest_;
};

}  // namespace spinodal
