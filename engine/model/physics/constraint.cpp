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
    /// `place` is that of the field among those that are solved for together.
    ConstraintSolver(const Equation& equation, const Walls& walls, int place)
        : graph_(graph_of(equation.field)),
          field_(equation.field),
          residual_(equation.residual),
          key_(equation.key) {
        const Expression field = equation.field;
        for (int axis = 0; axis < graph_.grid().axes; ++axis) {
            is_fixed_ |= walls.ends(field, axis) != 0;
            if (walls.ends(field, axis) == both_ends && graph_.is_spectral()) odd_ |= 1U << axis;
        }
        trial_ = graph_.declare(
            {.kind = Kind::trial, .name = graph_.symbol_at(field)->name, .index = place, .odd = odd_});
        product_ = applied_to(trial_);
        if (product_.equals(0))
            throw KeyError(key_, "does not depend on " + graph_.symbol_at(field)->name +
                                     ", so it cannot be solved for that");
        const int index = field.node().symbol;
        const Freeze freeze = [&](Expression coefficient) {
            if (graph_.depends(coefficient, on_cell)) coefficients_.push_back(coefficient);
            return graph_.make(Operator::typical, coefficient.with(Op::finite));
        };
        typical_ = whole_symbol({applied_to(graph_.find(Kind::direction, index))}, {index}, freeze)[0][0].re;
        add_inflow(equation.inflow);
    }

    Constraint solve() {
        const Expression right = -substituted(
            residual_, [&](Expression node) { return node == field_ ? graph_.constant(0) : Expression(); });
        const std::optional<Complex> symbol = exact_symbol(product_, trial_);
        Constraint found{graph_.make(Operator::held, symbol ? divided(right, *symbol) : iterated(right),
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

    /// One solve for all, which each field's own terms precondition.
    static std::vector<Constraint> solve_together(const std::vector<ConstraintSolver>& all) {
        OperatorGraph& graph = all[0].graph_;
        LinearProblem problem{.key = all[0].key_, .matrix = LinearProblem::Matrix::general};
        std::vector<Expression> fields;
        std::vector<Expression> trials;
        for (const ConstraintSolver& each : all) {
            fields.push_back(each.field_);
            trials.push_back(each.trial_);
            problem.trials.push_back(each.trial_.number);
        }
        std::vector<Expression> right;
        std::vector<Expression> products;
        std::vector<Expression> inverses;
        std::vector<MultigridBlock> blocks;
        for (const ConstraintSolver& each : all) {
            right.push_back(
                -with_values(each.residual_, fields, std::vector(fields.size(), graph.constant(0))));
            products.push_back(tangent(each.residual_, [&](Expression symbol) {
                return std::ranges::count(fields, symbol) > 0 ? with_values(symbol, fields, trials)
                                                              : Expression();
            }));
            inverses.push_back(each.inverse(true));
            if (each.is_suited_ && each.is_fixed_ && !graph.is_spectral()) blocks.push_back({each.product_});
        }
        graph.problems.push_back(problem);
        std::vector<Constraint> found;
        for (const Expression part : blocks.size() == all.size()
                                         ? graph.solve_by_multigrid(right, products, blocks)
                                         : graph.solve(right, products, inverses))
            found.push_back({graph.make(Operator::held, part)});
        return found;
    }

private:
    void add_inflow(Expression inflow) {
        // ∇·(ε∇u) may stand on either side, so its sign comes from that of the finest waves.
        const Expression fine = at_wave(typical_, std::numbers::pi / graph_.spacing(0));
        residual_ = residual_ + (1 - 2 * fine.with(Op::step)) * inflow;
        is_suited_ = suits_multigrid(product_);
        if (!is_suited_) coefficients_.clear();
        if (!holds(inflow, field_)) return;
        is_fixed_ = true;
        product_ = applied_to(trial_);
    }

    /// A division by the symbol, as a preconditioner.
    Expression inverse(bool counts_mean) const {
        const Expression symbol = graph_.is_spectral() ? typical_ : stencil_symbol(typical_);
        const Expression factor = (1 / (counts_mean ? with_mean_as_wave(symbol) : symbol)).with(Op::finite);
        return graph_.is_spectral() ? filter(trial_, factor) : factor;
    }

    Expression applied_to(Expression x) const {
        return tangent(residual_, [&](Expression symbol) { return symbol == field_ ? x : Expression(); });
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

    Expression iterated(Expression right) {
        const bool has_multigrid = is_suited_ && !graph_.is_spectral();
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
        return graph_.solve({right}, {product_}, {inverse(is_fixed_)})[0];
    }

    OperatorGraph& graph_;
    Expression field_;
    Expression residual_;
    const std::string& key_;
    bool is_fixed_ = false;
    bool is_suited_ = false;  ///< To a multigrid.
    unsigned odd_ = 0;
    Expression trial_;
    Expression product_;
    std::vector<Expression> coefficients_;
    Expression typical_;  ///< Its symbol, with the mean of each coefficient.
};

}  // namespace

std::vector<Constraint> solve_for(const std::vector<Equation>& equations, const Walls& walls) {
    std::vector<ConstraintSolver> solvers;
    solvers.reserve(equations.size());
    for (const Equation& equation : equations)
        solvers.emplace_back(equation, walls, static_cast<int>(solvers.size()));
    return solvers.size() == 1 ? std::vector{solvers[0].solve()} : ConstraintSolver::solve_together(solvers);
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

}  // namespace spinodal
