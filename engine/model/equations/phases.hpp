#pragma once

#include <functional>
#include <optional>

#include "engine/model/equations/equation_system.hpp"
#include "engine/model/formula/range.hpp"

namespace spinodal {

/// Where a test that holds at `inside` ceases to, on the way to `outside`.
double edge(double inside, double outside, const std::function<bool(double)>& holds);

/// The phases of f along one field, with all others at 0.
class PhaseFinder {
public:
    /// It looks around that mean. `extent` is a guess at the size of the field, or 0.
    PhaseFinder(const EquationSystem& system, int field, double mean, double extent)
        : system_(system), index_(field), mean_(mean), extent_(extent) {}

    double f(double u) const { return at(system_.f, u); }
    double slope(double u) const { return at(system_.fields[index_].derivative, u); }
    double curvature(double u) const { return at(system_.fields[index_].curvature, u); }
    bool is_defined(double u) const;
    double extent() const { return extent_; }

    /// The stretch where f″ < 0, and the points where a tangent over it touches f.
    std::optional<Range> nearest_spinodal() const;
    std::optional<Range> common_tangent(Range spinodal) const;
    std::optional<Range> nearest_tangent() const;

    /// The energy of a flat interface, ∫ √(2κW) du, where W is the height of f over the tangent.
    double tension(Range phases, const std::function<double(double u)>& kappa) const;
    /// A formula for the host.
    double at(const Formula& formula, double u) const;

private:
    const EquationSystem& system_;
    int index_;
    double mean_;
    double extent_;
};

}  // namespace spinodal
