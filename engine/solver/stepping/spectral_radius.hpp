#pragma once

#include "engine/solver/stepping/chebyshev.hpp"

namespace spinodal {

/// An upper estimate of the spectral radius of the Jacobian, by the power iteration on differences of the
/// rates. It is renewed after a count of evaluations, and when steps fail as unstable ones do.
class SpectralRadius {
public:
    /// `guess` is only a scale.
    void restart(double guess);
    bool is_due() const { return is_due_; }
    /// `sizes` are those of the state, as its `value`.
    void renew(Chebyshev& method, StateAlgebra& algebra, Buffer& state, double time,
               std::span<const FieldSizes> sizes, int iterations);

    double value() const { return margin_ * radius_; }

    void count_accepted(std::int64_t evaluations);
    /// The error is over what is allowed.
    void count_rejected(double error);
    void call_for_renewal() { is_due_ = true; }

    void exchange(const Archive& archive);

private:
    double guess_ = 1;
    double radius_ = 0;  ///< As measured, or 0.
    double margin_ = 1;
    bool is_due_ = true;
    bool has_blown_up_ = false;  ///< A step has, since the last estimate.
    int rejections_ = 0;         ///< Since then too,
    std::int64_t age_ = 0;       ///< and so many evaluations,
    std::int64_t lifetime_ = 0;  ///< of which it is to last for these.
};

}  // namespace spinodal
