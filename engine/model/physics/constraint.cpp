#include "engine/model/physics/constraint.hpp"

#include <numbers>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/compiler/lowering/differences.hpp"
#include "engine/compiler/lowering/discretisation.hpp"
#include "engine/compiler/lowering/multigrid_stencil.hpp"
#include "engine/compiler/lowering/symbol_matrix.hpp"
#include "engine/model/formula/differentiation.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

Expression at_wave(Expression symbol, Expression along_each_axis) {
    OperatorGraph& graph = graph_of(symbol);
    return substituted(symbol, [&](Expression node) {
        if (graph.is(node, Kind::wavenumber)) return along_each_axis;
        if (graph.is(node, Kind::nyquist)) return graph.constant(0);
        return graph.is(node, Kind::wavenumber_squared)
                   ? graph.grid().axes * along_each_axis * along_each_axis
                   : Expression();
    });
}

/// Whether it is a sum of terms that each are plainly symmetric: s x, a multiplier on x, and ∂(ε ∂x) along
/// one axis.
bool is_symmetric(Expression product, Expression trial) {
    OperatorGraph& graph = graph_of(product);
    const auto is_slope = [&](Expression atom, int axis) {
        return (is_operator(atom, Operator::gradient) || is_operator(atom, Operator::fixed_gradient)) &&
               axis_of(atom) == axis && atom.a() == trial;
    };
    return std::ranges::all_of(atoms_of(product), [&](Expression term) {
        if (!graph.depends(term, on_trial) || term == trial) return true;
        if (graph.depends(partial_derivative(product, term), on_cell)) return false;
        if (is_operator(term, Operator::laplacian) || is_operator(term, Operator::filter))
            return term.a() == trial;
        if (!is_operator(term, Operator::divergence) && !is_operator(term, Operator::open_divergence))
            return false;
        return std::ranges::all_of(atoms_of(term.a()), [&](Expression atom) {
            return !graph.depends(atom, on_trial) || is_slope(atom, axis_of(term));
        });
    });
}

/// What it multiplies each mode of the trial's series by, if that is all it does.
std::optional<Complex> exact_symbol(Expression product, Expression trial) {
    OperatorGraph& graph = graph_of(product);
    if (!graph.is_spectral()) return std::nullopt;
    Complex symbol{graph.constant(0), graph.constant(0)};
    const SpectralSum sum =
        SpectralExpansion(graph, true)(discretised(product), graph.walls(), graph.odd_axes(trial));
    for (const auto& [term, factor] : sum.terms()) {
        if (term.source != trial || term.odd != graph.odd_axes(trial) || !graph.is_uniform(factor))
            return std::nullopt;
        const Complex value = term.multiplier.value(graph, graph.walls());
        symbol = {symbol.re + factor * value.re, symbol.im + factor * value.im};
    }
    return symbol;
}

class ConstraintSolver {
public:
    ConstraintSolver(Expression field, Expression residual, const Walls& walls, const std::string& key)
        : graph_(graph_of(field)), field_(field), residual_(residual), key_(key) {
        for (int axis = 0; axis < graph_.grid().axes; ++axis) {
            is_fixed_ |= walls.ends(field, axis) != 0;
            if (walls.ends(field, axis) == both_ends && graph_.is_spectral()) odd_ |= 1U << axis;
        }
        trial_ = graph_.declare({.kind = Kind::trial, .name = graph_.symbol_at(field)->name, .odd = odd_});
        product_ = applied_to(trial_);
        check();
        const int index = field.node().symbol;
        const Freeze freeze = [&](Expression coefficient) {
            if (graph_.depends(coefficient, on_cell)) coefficients_.push_back(coefficient);
            return graph_.make(Operator::typical, coefficient.with(Op::finite));
        };
        typical_ = whole_symbol({applied_to(graph_.find(Kind::direction, index))}, {index}, freeze)[0][0].re;
    }

    Constraint solve(Expression inflow) {
        // ∇·(ε∇u) may stand on either side, so its sign comes from that of the finest waves.
        const Expression fine = at_wave(typical_, std::numbers::pi / graph_.spacing(0));
        residual_ = residual_ + (1 - 2 * fine.with(Op::step)) * inflow;
        const bool is_suited = suits_multigrid(product_);
        if (!is_suited) coefficients_.clear();
        if (holds(inflow, field_)) {
            is_fixed_ = true;
            product_ = applied_to(trial_);
            check();
        }
        const Expression right = -substituted(
            residual_, [&](Expression node) { return node == field_ ? graph_.constant(0) : Expression(); });
        const std::optional<Complex> symbol = exact_symbol(product_, trial_);
        Constraint found{graph_.make(
            Operator::held,
            symbol ? divided(right, *symbol) : iterated(right, is_suited && !graph_.is_spectral()),
            symbol ? has_symbol : 0)};
        found.coefficients = coefficients_;
        found.right_size = right.with(Op::abs);
        found.terms_size = graph_.constant(0);
        for (const auto& [part, factor] : linear_parts(right, on_anything, on_anything))
            found.terms_size = found.terms_size + (factor * part).with(Op::abs);
        if (!is_fixed_)
            found.defect = (symbol ? residual_ : graph_.make(Operator::mean, residual_)).with(Op::abs);
        if (is_fixed_ && symbol) found.resonance = filter(right, 1 - counts(*symbol)).with(Op::abs);
        if (graph_.is_masked() && floats()) found.piece_defect = piece_means(right).with(Op::abs);
        return found;
    }

private:
    Expression applied_to(Expression x) const {
        return tangent(residual_, [&](Expression symbol) { return symbol == field_ ? x : Expression(); });
    }

    void check() const {
        const std::string name = graph_.symbol_at(field_)->name;
        const auto hides_it = [&](Expression node) {
            return (node.node().op == Op::step || node.node().op == Op::floor ||
                    is_operator(node, Operator::solve)) &&
                   holds(node, field_);
        };
        if (holds(product_, field_) || std::ranges::any_of(nodes_under({residual_}), hides_it)) {
            throw KeyError(key_, "is not linear in " + name +
                                     ". Give the field a rate instead, so that it relaxes to the solution");
        }
        if (product_.equals(0))
            throw KeyError(key_, "does not depend on " + name + ", so it cannot be solved for that");
    }

    Expression filter(Expression a, Expression multiplier) const {
        return graph_.make(Operator::filter, a, static_cast<int>(odd_), multiplier);
    }

    bool floats() const { return !is_fixed_ && at_zero_wavenumber(typical_).equals(0); }

    /// The mean over each piece of a mask. It is what a floating problem takes from its right side.
    Expression piece_means(Expression a) {
        graph_.problems.push_back({.key = key_, .trials = {trial_.number}, .floats = true});
        return a - graph_.solve({a}, {trial_}, {graph_.constant(1)})[0];
    }

    /// 0 for a mode whose symbol is 0 but for round-off, and else 1.
    static Expression counts(Complex symbol) {
        const Expression least = 1e-6 * at_zero_wavenumber(symbol.re).with(Op::abs);
        return (symbol.re.with(Op::abs) + symbol.im.with(Op::abs) - least).with(Op::step);
    }

    /// A mode that does not count becomes 0.
    Expression divided(Expression right, Complex symbol) const {
        if (symbol.im.equals(0)) return filter(right, (counts(symbol) / symbol.re).with(Op::finite));
        // A filter is real, and 1/s = (2 Re s − s)/|s|².
        const Expression per_square =
            (counts(symbol) / (symbol.re * symbol.re + symbol.im * symbol.im)).with(Op::finite);
        return 2 * filter(right, symbol.re * per_square) - applied_to(filter(right, per_square));
    }

    Expression iterated(Expression right, bool has_multigrid) {
        if (typical_.equals(0)) {
            throw KeyError(key_,
                           "holds only odd derivatives of " + graph_.symbol_at(field_)->name +
                               ", which can be solved for only with constant coefficients along periodic "
                               "axes. Differentiate both sides once more, and give each wall a value or a "
                               "flux");
        }
        graph_.problems.push_back(
            {.key = key_,
             .trials = {trial_.number},
             .matrix = is_symmetric(product_, trial_) && (has_multigrid || !graph_.is_weighted())
                           ? LinearProblem::Matrix::definite
                           : LinearProblem::Matrix::general,
             .floats = floats(),
             .is_typed = true});
        // Without any of these, a division in k is exact.
        if (has_multigrid &&
            (graph_.is_masked() || graph_.is_weighted() || is_fixed_ || !coefficients_.empty()))
            return graph_.solve_by_multigrid({right}, {product_}, {{product_}})[0];
        const Expression symbol = graph_.is_spectral() ? typical_ : stencil_symbol(typical_);
        const Expression inverse = (1 / (is_fixed_ ? with_mean_as_wave(symbol) : symbol)).with(Op::finite);
        return graph_.solve({right}, {product_},
                            {graph_.is_spectral() ? filter(trial_, inverse) : inverse})[0];
    }

    OperatorGraph& graph_;
    Expression field_;
    Expression residual_;
    const std::string& key_;
    bool is_fixed_ = false;
    unsigned odd_ = 0;
    Expression trial_;
    Expression product_;
    std::vector<Expression> coefficients_;
    Expression typical_;  ///< Its symbol, with the mean of each coefficient.
};

}  // namespace

Constraint solve_for(Expression field, Expression residual, Expression inflow, const Walls& walls,
                     const std::string& key) {
    return ConstraintSolver(field, residual, walls, key).solve(inflow);
}

std::string unbalanced_piece(const std::string& place) {
    return "has no solution in the piece of the mask that holds " + place +
           ". No wall of that piece has a value, so its own sources must add up to 0, and they do not. "
           "Balance "
           "them in each piece, or give the edge of the mask a value";
}

Expression with_mean_as_wave(Expression symbol) {
    OperatorGraph& graph = graph_of(symbol);
    const auto points = static_cast<double>(graph.grid().size[0]);
    const Expression is_wave = graph.find(Kind::wavenumber_squared).with(Op::step);
    return is_wave.with(Op::when, symbol) +
           (1 - is_wave) * at_wave(symbol, std::numbers::pi / 2 / points / graph.spacing(0));
}

}  // namespace spinodal
