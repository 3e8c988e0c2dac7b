#include "engine/model/equations/small_waves.hpp"

#include <Eigen/Eigenvalues>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/compiler/lowering/symbol_matrix.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

Eigen::MatrixXcd for_eigen(const SmallWaves::Matrix& matrix) {
    return Eigen::MatrixXcd::NullaryExpr(std::ssize(matrix), std::ssize(matrix),
                                         [&](Eigen::Index i, Eigen::Index j) { return matrix[i][j]; });
}

/// The fastest growth, where that is more than round-off, and the field that grows.
std::pair<double, int> fastest_growth(const SmallWaves::Matrix& jacobian) {
    const Eigen::MatrixXcd matrix = for_eigen(jacobian);
    if (!matrix.allFinite()) return {};
    const Eigen::ComplexEigenSolver<Eigen::MatrixXcd> solver(matrix);
    Eigen::Index wave = 0;
    Eigen::Index field = 0;
    const double growth = solver.eigenvalues().real().maxCoeff(&wave);
    solver.eigenvectors().col(wave).cwiseAbs().maxCoeff(&field);
    return {growth > 1e-7 * solver.eigenvalues().cwiseAbs().maxCoeff() ? growth : 0, static_cast<int>(field)};
}

}  // namespace

SmallWaves::SmallWaves(const EquationSystem& system)
    : graph_(system.graph), fields_(system.studied_fields()), values_(graph_.values) {
    for (const auto& map : system.maps) map_ranges_.push_back(map->range);
    std::vector<Expression> whole;
    std::vector<Expression> stiff;
    for (const int i : fields_) {
        const FieldEquation& field = system.fields[i];
        const Expression rate = without_noise(graph_[field.rate]);
        depends_on_place_ |= graph_.depends(rate, on_place);
        const bool is_velocity = field.viscous_symbol >= 0;
        whole.push_back(is_velocity ? graph_[field.viscous_symbol] : jacobian_product(rate));
        stiff.push_back(is_velocity ? whole.back() : stiff_product(rate));
    }
    const auto extract = [&](const SymbolMatrix& matrix) {
        Entries formulas;
        for (const std::vector<Complex>& row : matrix) {
            formulas.emplace_back();
            for (const Complex& entry : row)
                formulas.back().push_back({graph_.extract(entry.re), graph_.extract(entry.im)});
        }
        return formulas;
    };
    whole_ = extract(whole_symbol(whole, fields_, at_rest));
    stiff_ = extract(whole_symbol(stiff, fields_, at_rest));
}

std::vector<double> SmallWaves::places() const {
    return depends_on_place_ ? std::vector{0.0, 0.25, 0.5, 0.75, 1.0} : std::vector{0.0};
}

std::vector<std::array<double, 3>> SmallWaves::directions() const {
    const int axes = graph_.grid().axes;
    std::vector<std::array<double, 3>> all(axes == 1 ? 1 : axes + 1);
    for (int axis = 0; axis < axes; ++axis) {
        all[axis].at(axis) = 1;
        all.back().at(axis) = 1 / std::sqrt(axes);
    }
    return all;
}

void SmallWaves::set_state(std::span<const double> fields, double place) {
    std::ranges::copy(fields, values_.begin());
    for (int axis = 0; axis < 3; ++axis)
        value_of(Kind::index, axis) = place * static_cast<double>(graph_.grid().size.at(axis) - 1);
    for (int i = 0; const Range& range : map_ranges_)
        value_of(Kind::map, i++) = std::lerp(range.low, range.high, place);
}

void SmallWaves::set_wave(double k, const std::array<double, 3>& direction) {
    value_of(Kind::wavenumber_squared) = k * k;
    for (int axis = 0; axis < 3; ++axis) value_of(Kind::wavenumber, axis) = k * direction.at(axis);
}

SmallWaves::Matrix SmallWaves::other_part() const {
    Matrix rest = jacobian();
    const Matrix stiff = stiff_part();
    for (std::size_t i = 0; i < rest.size(); ++i) {
        for (std::size_t j = 0; j < rest.size(); ++j) rest[i][j] -= stiff[i][j];
    }
    return rest;
}

SmallWaves::Matrix SmallWaves::evaluate(const Entries& formulas) const {
    Matrix matrix;
    for (const auto& row : formulas) {
        matrix.emplace_back();
        for (const auto& [re, im] : row) matrix.back().emplace_back(re(values_), im(values_));
    }
    return matrix;
}

std::vector<std::complex<double>> eigenvalues(const SmallWaves::Matrix& matrix) {
    const Eigen::MatrixXcd entries = for_eigen(matrix);
    if (!entries.allFinite()) return {};
    const Eigen::VectorXcd values = Eigen::ComplexEigenSolver<Eigen::MatrixXcd>(entries, false).eigenvalues();
    return {values.begin(), values.end()};
}

double spectral_radius(const SmallWaves::Matrix& matrix) {
    double radius = 0;
    for (const std::complex<double> value : eigenvalues(matrix)) radius = std::max(radius, std::abs(value));
    return radius;
}

std::optional<int> ill_posed_field(const EquationSystem& system, std::span<const double> fields) {
    const Grid& grid = system.graph.grid();
    double finest = 0;
    for (int axis = 0; axis < grid.axes; ++axis) finest = std::max(finest, grid.nyquist(axis));
    SmallWaves waves(system);
    for (const double place : waves.places()) {
        waves.set_state(fields, place);
        for (const std::array<double, 3>& direction : waves.directions()) {
            const auto at = [&](double k) {
                waves.set_wave(k, direction);
                return fastest_growth(waves.jacobian());
            };
            const auto [growth, field] = at(30 * finest);
            if (growth > 0 && at(120 * finest).first > 1.9 * growth) return system.studied_fields()[field];
        }
    }
    return std::nullopt;
}

}  // namespace spinodal
