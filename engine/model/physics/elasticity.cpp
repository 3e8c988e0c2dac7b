// After Khachaturyan, Theory of Structural Transformations in Solids (1983). A wave along the unit vector n
// meets the stiffness
//
//     Γ = diag(dᵢ) + (C₁₂ + C₄₄) n nᵀ,     dᵢ = C₄₄ + (C₁₁ − C₁₂ − 2C₄₄) nᵢ².

#include "engine/model/physics/elasticity.hpp"

#include "engine/model/physics/fluid.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

/// Γ over C₁₁, in the parts that its inverse is made of.
struct Acoustic {
    Expression c12;
    Expression coupling;  ///< C₁₂ + C₄₄
    Vector n2;
    Vector d;
    Expression sum;
    Expression determinant;

    explicit Acoustic(const Stiffness& stiffness) : c12(stiffness.c12 / stiffness.c11) {
        OperatorGraph& graph = graph_of(c12);
        const Expression c44 = stiffness.c44 / stiffness.c11;
        for (int axis = 0; axis < 3; ++axis) {
            const Expression k =
                axis < graph.grid().axes ? graph.find(Kind::wavenumber, axis) : graph.constant(0);
            n2.at(axis) = k * k / graph.find(Kind::wavenumber_squared);
            d.at(axis) = c44 + (1 - c12 - 2 * c44) * n2.at(axis);
        }
        coupling = c12 + c44;
        sum = n2[0] * d[1] * d[2] + n2[1] * d[0] * d[2] + n2[2] * d[0] * d[1];
        determinant = d[0] * d[1] * d[2] + coupling * sum;
    }
};

Expression contracted(const Tensor& a, const Tensor& b) {
    Expression sum = a[0].graph->constant(0);
    for (int i = 0; i < 6; ++i) sum = sum + (i < 3 ? 1 : 2) * (a.at(i) * b.at(i));
    return sum;
}

class SpectralSolid {
public:
    explicit SpectralSolid(const Solid& solid)
        : solid_(solid),
          graph_(graph_of(solid.stiffness.c11)),
          zero_(each_component([&](int) { return graph_.constant(0); })),
          mean_{mean(solid.stiffness.c11), mean(solid.stiffness.c12), mean(solid.stiffness.c44)},
          is_uniform_(solid.stiffness.matrix.empty() && mean_.c11 == solid.stiffness.c11 &&
                      mean_.c12 == solid.stiffness.c12 && mean_.c44 == solid.stiffness.c44) {}

    Deformation solve() {
        const Tensor waves = strain_of(displacement());
        const Tensor level = mean_strain(waves, solid_.eigenstrain, solid_.load);
        return {each_component([&](int i) { return waves.at(i) + level.at(i); }), level, graph_.constant(0)};
    }

private:
    Expression mean(Expression a) const { return graph_.make(Operator::mean, a); }
    int series(int component) const { return static_cast<int>(graph_.walls() & 1U << component); }

    Tensor strain_of(const Vector& u) const {
        return each_component([&](int n) {
            const auto [i, j] = tensor_axes.at(n);
            return i == j ? graph_.make(Operator::divergence, u.at(i), i)
                          : 0.5 * (graph_.make(Operator::gradient, u.at(i), j) +
                                   graph_.make(Operator::gradient, u.at(j), i));
        });
    }

    /// The uniform strain that gives the mean stress its value. It is no unknown of the solve, since it
    /// follows from the rest.
    Tensor mean_strain(const Tensor& waves, const Tensor& eigenstrain, const Tensor& load) const {
        if (solid_.is_clamped) return load;
        const Tensor stress = solid_.stiffness.times(each_component(
            [&](int i) { return is_uniform_ ? -eigenstrain.at(i) : waves.at(i) - eigenstrain.at(i); }));
        const Tensor lack = each_component([&](int i) { return load.at(i) - mean(stress.at(i)); });
        if (!solid_.stiffness.matrix.empty()) return by_mean_compliance(lack);
        const Expression trace = solid_.is_plane ? lack[0] + lack[1] : lack[0] + lack[1] + lack[2];
        const Expression shared = mean_.c12 * trace / (mean_.c11 + (solid_.is_plane ? 1 : 2) * mean_.c12);
        return each_component([&](int n) {
            const auto [i, j] = tensor_axes.at(n);
            if ((solid_.is_plane && j == 2) || (i != j && series(i) + series(j) != 0))
                return graph_.constant(0);
            return i == j ? (lack.at(n) - shared) / (mean_.c11 - mean_.c12) : lack.at(n) / (2 * mean_.c44);
        });
    }

    Tensor by_mean_compliance(const Tensor& stress) const {
        const std::vector<int> free = solid_.is_plane ? std::vector{0, 1, 5} : std::vector{0, 1, 2, 3, 4, 5};
        ExpressionMatrix stiffness;
        std::vector<Expression> right;
        for (const int i : free) {
            right.push_back(stress.at(i));
            stiffness.emplace_back();
            for (const int j : free)
                stiffness.back().push_back((j < 3 ? 1 : 2) * mean(solid_.stiffness.matrix[i][j]));
        }
        Tensor strain = zero_;
        for (std::size_t n = 0; const Expression part : solved(stiffness, right)) strain.at(free[n++]) = part;
        return strain;
    }

    /// ∇·σ
    Vector force(const Vector& u, const Tensor& eigenstrain, const Tensor& load) const {
        const Tensor waves = strain_of(u);
        const Tensor level = mean_strain(waves, eigenstrain, load);
        const Tensor stress = solid_.stiffness.times(
            each_component([&](int i) { return waves.at(i) + level.at(i) - eigenstrain.at(i); }));
        Vector sum{zero_[0], zero_[0], zero_[0]};
        for (int n = 0; n < 6; ++n) {
            const auto [i, j] = tensor_axes.at(n);
            // As a held value, it gets no damping on the Nyquist planes, which the displacement lacks.
            const Expression part = graph_.make(Operator::held, stress.at(n), stays_spectral);
            sum.at(i) = sum.at(i) + graph_.make(i == j ? Operator::gradient : Operator::divergence, part, j);
            if (i != j) sum.at(j) = sum.at(j) + graph_.make(Operator::divergence, part, i);
        }
        return sum;
    }

    /// The displacement that a force gives in a solid of the mean stiffness, Γ⁻¹f/k².
    Vector response(const Vector& f) const {
        const Acoustic gamma(mean_);
        const Expression k2 = graph_.find(Kind::wavenumber_squared);
        const Expression scale = without_nyquist(graph_) / (gamma.determinant * k2);
        Vector u;
        for (int i = 0; i < 3; ++i) {
            const int j = (i + 1) % 3;
            const int l = (i + 2) % 3;
            const Expression own =
                gamma.d.at(j) * gamma.d.at(l) +
                gamma.coupling * (gamma.n2.at(j) * gamma.d.at(l) + gamma.n2.at(l) * gamma.d.at(j));
            const auto across = [&](int other, int third) {
                const Expression multiplier =
                    (gamma.coupling * gamma.d.at(third) * scale / k2).with(Op::finite);
                return graph_.make(
                    Operator::gradient,
                    graph_.make(Operator::filter, graph_.make(Operator::divergence, f.at(other), other), 0,
                                multiplier),
                    i);
            };
            u.at(i) = (graph_.make(Operator::filter, f.at(i), series(i), (own * scale).with(Op::finite)) +
                       across(j, l) + across(l, j)) /
                      mean_.c11;
        }
        return u;
    }

    Vector displacement() {
        Vector u{zero_[0], zero_[0], zero_[0]};
        const Vector drive = force(u, solid_.eigenstrain, solid_.load);
        if (is_uniform_) return response(drive);

        // Along an axis that the grid lacks, only a shear displaces anything.
        std::vector<int> moving;
        LinearProblem problem{"elasticity.c11", {}};
        for (int i = 0; i < 3; ++i) {
            if (i >= graph_.grid().axes && drive.at(i).equals(0)) continue;
            u.at(i) = graph_.declare({.kind = Kind::trial,
                                      .name = {'u', "xyz"[i]},
                                      .index = static_cast<int>(moving.size()),
                                      .odd = static_cast<unsigned>(series(i))});
            problem.trials.push_back(u.at(i).number);
            moving.push_back(i);
        }
        graph_.problems.push_back(problem);
        const auto listed = [&](const Vector& vector, double sign) {
            std::vector<Expression> items;
            std::ranges::transform(moving, std::back_inserter(items),
                                   [&](int i) { return sign * vector.at(i); });
            return items;
        };
        const std::vector<Expression> parts =
            graph_.solve(listed(drive, 1), listed(force(u, zero_, zero_), -1), listed(response(u), 1));
        for (std::size_t n = 0; n < moving.size(); ++n) u.at(moving[n]) = parts[n];
        return u;
    }

    const Solid& solid_;
    OperatorGraph& graph_;
    Tensor zero_;
    Stiffness mean_;
    bool is_uniform_;
};

}  // namespace

ExpressionMatrix Stiffness::as_matrix() const {
    ExpressionMatrix all(6, std::vector(6, c11.graph->constant(0)));
    for (int i = 0; i < 3; ++i) {
        std::fill_n(all[i].begin(), 3, c12);
        all[i][i] = c11;
        all[i + 3][i + 3] = c44;
    }
    return all;
}

Stiffness Stiffness::turned(const ExpressionMatrix& matrix, const Vector& angles) {
    Graph& graph = *angles[0].graph;
    const auto product = [&](const ExpressionMatrix& a, const ExpressionMatrix& b,
                             bool transposes_b = false) {
        ExpressionMatrix result(a.size(), std::vector(a.size(), graph.constant(0)));
        for (std::size_t n = 0; n < a.size() * a.size(); ++n) {
            const auto [i, j] = std::pair(n / a.size(), n % a.size());
            for (std::size_t k = 0; k < a.size(); ++k)
                result[i][j] = result[i][j] + a[i][k] * (transposes_b ? b[j][k] : b[k][j]);
        }
        return result;
    };
    const auto about = [&](int axis, Expression angle) {
        ExpressionMatrix turn(3, std::vector(3, graph.constant(0)));
        const auto [i, j] = std::pair((axis + 1) % 3, (axis + 2) % 3);
        turn[axis][axis] = graph.constant(1);
        turn[i][i] = turn[j][j] = angle.with(Op::cos);
        turn[j][i] = angle.with(Op::sin);
        turn[i][j] = -turn[j][i];
        return turn;
    };
    const ExpressionMatrix r =
        product(product(about(2, angles[0]), about(0, angles[1])), about(2, angles[2]));
    // Bond's matrix turns a stress.
    ExpressionMatrix bond;
    for (const auto& [i, j] : tensor_axes) {
        bond.emplace_back();
        for (const auto& [k, l] : tensor_axes)
            bond.back().push_back(k == l ? r[i][k] * r[j][k] : r[i][k] * r[j][l] + r[i][l] * r[j][k]);
    }
    // Voigt's averages.
    const Expression along = matrix[0][0] + matrix[1][1] + matrix[2][2];
    const Expression across = matrix[0][1] + matrix[0][2] + matrix[1][2];
    const Expression bulk = 1.0 / 9 * (along + 2 * across);
    const Expression shear = 1.0 / 15 * (along - across + 3 * (matrix[3][3] + matrix[4][4] + matrix[5][5]));
    return {bulk + 4.0 / 3 * shear, bulk - 2.0 / 3 * shear, shear,
            product(product(bond, matrix), bond, true)};
}

Tensor Stiffness::times(const Tensor& strain) const {
    return each_component([&](int i) {
        if (!matrix.empty()) return contracted(each_component([&](int j) { return matrix[i][j]; }), strain);
        return i < 3 ? c11 * strain.at(i) + c12 * (strain.at((i + 1) % 3) + strain.at((i + 2) % 3))
                     : 2 * c44 * strain.at(i);
    });
}

Tensor each_component(const std::function<Expression(int)>& component) {
    Tensor tensor;
    for (int i = 0; i < 6; ++i) tensor.at(i) = component(i);
    return tensor;
}

Deformation spectral_deformation(const Solid& solid) {
    return SpectralSolid(solid).solve();
}

Equilibrium equilibrium_of(const Solid& solid, bool is_staggered) {
    const Deformation deformation = is_staggered ? staggered_deformation(solid) : spectral_deformation(solid);
    const auto held = [&](Expression a) {
        return graph_of(a).make(Operator::held, a, is_staggered ? 0 : stays_spectral);
    };
    Equilibrium found;
    found.unmet_force = deformation.unmet_force;
    found.strain = each_component([&](int i) { return held(deformation.strain.at(i)); });
    const Tensor elastic =
        each_component([&](int i) { return found.strain.at(i) - solid.eigenstrain.at(i); });
    found.stress = solid.stiffness.times(elastic);
    found.energy =
        0.5 * contracted(found.stress, elastic) + 2 * solid.stiffness.c44 * held(deformation.shear_variance);
    if (!solid.is_clamped)
        found.energy = found.energy - held(contracted(solid.load, deformation.mean_strain));
    return found;
}

/// B = K (3 − K n·Γ⁻¹n), with K = C₁₁ + 2C₁₂. The box is free to expand, so B(0) = 0.
Expression dilatation_response(const Stiffness& stiffness) {
    const Acoustic gamma(stiffness);
    const Expression bulk = 1 + 2 * gamma.c12;
    return (bulk * (3 - bulk * gamma.sum / gamma.determinant)).with(Op::finite);
}

/// The stress plus the pressure has a free edge, and is that of a solid which has shrunk under that pressure.
Equilibrium equilibrium_under(Expression pressure, Solid solid) {
    const Expression shrinking =
        (pressure / (solid.stiffness.c11 + 2 * solid.stiffness.c12)).with(Op::finite);
    const Expression work =
        pressure * (solid.eigenstrain[0] + solid.eigenstrain[1] + solid.eigenstrain[2] - 1.5 * shrinking);
    for (int n = 0; n < 3; ++n) {
        solid.eigenstrain.at(n) = solid.eigenstrain.at(n) - shrinking;
        if (!solid.is_clamped) solid.load.at(n) = solid.load.at(n) + pressure;
    }
    Equilibrium found = equilibrium_of(solid, true);
    for (int n = 0; n < 3; ++n) found.stress.at(n) = found.stress.at(n) - pressure;
    found.energy = found.energy + work;
    return found;
}

}  // namespace spinodal
