#pragma once

#include <complex>

#include "engine/model/equations/equation_system.hpp"

namespace spinodal {

/// How small waves on uniform fields grow, by the Jacobian of a system at its present time. Its matrices hold
/// the studied fields.
class SmallWaves {
public:
    using Matrix = std::vector<std::vector<std::complex<double>>>;

    explicit SmallWaves(const EquationSystem& system);

    /// The places to look at, as shares of the box's diagonal: one, unless the equations depend on the place.
    std::vector<double> places() const;
    /// Unit vectors: the axes, and a diagonal.
    std::vector<std::array<double, 3>> directions() const;

    void set_state(std::span<const double> fields, double place);
    void set_wave(double k, const std::array<double, 3>& direction);

    /// The whole Jacobian, the part that a semi-implicit step divides by, and the rest.
    Matrix jacobian() const { return evaluate(whole_); }
    Matrix stiff_part() const { return evaluate(stiff_); }
    Matrix other_part() const;

private:
    using Entries = std::vector<std::vector<std::array<Formula, 2>>>;

    Matrix evaluate(const Entries& formulas) const;
    double& value_of(Symbol::Kind kind, int index = 0) {
        return values_[graph_.find(kind, index).node().symbol];
    }

    OperatorGraph graph_;
    std::vector<int> fields_;
    std::vector<double> values_;
    Entries whole_;
    Entries stiff_;
    std::vector<Range> map_ranges_;
    bool depends_on_place_ = false;
};

/// None where an entry is not finite.
std::vector<std::complex<double>> eigenvalues(const SmallWaves::Matrix& matrix);
double spectral_radius(const SmallWaves::Matrix& matrix);

/// The field whose small waves about those values grow ever faster as they get finer, if there is one.
std::optional<int> ill_posed_field(const EquationSystem& system, std::span<const double> fields);

}  // namespace spinodal
