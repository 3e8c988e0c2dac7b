#include "engine/model/physics/newton.hpp"

#include <algorithm>
#include <cmath>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/formula/linear_algebra.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

namespace {

using Expressions = std::vector<Expression>;

bool holds_any(Expression root, const Expressions& nodes) {
    return std::ranges::any_of(nodes_under({root}),
                               [&](Expression node) { return std::ranges::count(nodes, node) > 0; });
}

Expression change_of(Expression root, const Expressions& fields, const Expressions& changes) {
    return tangent(root, [&](Expression symbol) {
        const auto place = std::ranges::find(fields, symbol);
        return place == fields.end() ? Expression() : changes[place - fields.begin()];
    });
}

Expression undefined_if(Expression fails) {
    OperatorGraph& graph = graph_of(fails);
    return (graph.symbol(graph.controls.step).with(Op::step) * fails)
        .with(Op::when, graph.constant(NAN))
        .with(Op::frozen);
}

class SmallSystem {
public:
    explicit SmallSystem(const std::vector<Equation>& equations)
        : equations_(equations), graph_(graph_of(equations[0].field)), fields_(fields_of(equations)) {
        for (const Equation& equation : equations) {
            Expressions& row = jacobian_.emplace_back();
            for (const Expression field : fields_)
                row.push_back(change_of(equation.residual, {field}, {graph_.constant(1)}));
        }
        for (std::size_t j = 0; j < fields_.size(); ++j) {
            if (std::ranges::all_of(jacobian_, [&](const Expressions& row) { return row[j].equals(0); }))
                throw KeyError(equations[j].key, "does not depend on " + graph_.symbol_at(fields_[j])->name +
                                                     ", so it cannot be solved for that");
        }
    }

    std::vector<Root> roots() const {
        constexpr int iterations = 4;
        std::vector<Root> found;
        if (are_linear(equations_)) {
            for (const Expression each : correction(Expressions(fields_.size(), graph_.constant(0)), false))
                found.push_back({-each});
            return found;
        }
        Expressions x = guesses();
        for (int i = 1; i < iterations; ++i) x = frozen(less(x, graph_.constant(1), correction(x, true)));
        const Expressions last = correction(x, true);
        Expression fails = graph_.constant(0);
        for (std::size_t i = 0; const Expression residual : residuals(x)) {
            const Expression is_large =
                (last[i].with(Op::abs) - 1e-4 * x[i].with(Op::abs) - graph_.constant(1e-10)).with(Op::step);
            fails = fails + is_large * (residual.with(Op::abs) - 1e-5 * uncancelled(residual)).with(Op::step);
            ++i;
        }
        for (std::size_t i = 0; const Expression improved : damped_step()) {
            found.push_back({x[i] - last[i] + undefined_if(fails), improved});
            ++i;
        }
        return found;
    }

private:
    static Expressions frozen(Expressions values) {
        for (Expression& value : values) value = value.with(Op::frozen);
        return values;
    }

    static Expressions less(Expressions x, Expression share, const Expressions& step) {
        for (std::size_t i = 0; i < x.size(); ++i) x[i] = x[i] - share * step[i];
        return x;
    }

    Expressions guesses() const {
        Expressions x = fields_;
        for (std::size_t i = 0; i < x.size(); ++i) {
            if (!graph_.depends(equations_[i].residual, on_cell)) x[i] = graph_.make(Operator::mean, x[i]);
        }
        return frozen(x);
    }

    Expressions residuals(const Expressions& x) const {
        Expressions all;
        for (const Equation& equation : equations_) all.push_back(with_values(equation.residual, fields_, x));
        return all;
    }

    /// J⁻¹ R at x.
    Expressions correction(const Expressions& x, bool freezes_slopes) const {
        ExpressionMatrix slopes = jacobian_;
        for (Expressions& row : slopes) {
            for (Expression& entry : row) entry = with_values(entry, fields_, x);
            if (freezes_slopes) row = frozen(row);
        }
        const Expressions right = residuals(x);
        Expressions step = solved(slopes, right, true);
        Expression size = graph_.constant(0);
        for (const Expression each : right) size = size + each.with(Op::abs);
        // A root may have no slope.
        for (Expression& each : step)
            each = freezes_slopes ? chosen(size.with(Op::equal, 0) * (1 - each.with(Op::equal, each)),
                                           graph_.constant(0), each)
                                  : each;
        return step;
    }

    /// The longest of a few shares of Newton's step that brings the equations nearer to holding.
    Expressions damped_step() const {
        const Expressions x = guesses();
        Expressions step = correction(x, true);
        // Where there is no slope, any small move will find one.
        for (std::size_t i = 0; i < step.size(); ++i)
            step[i] = chosen(step[i].with(Op::finite).with(Op::equal, step[i]), step[i],
                             -0.01 * (1 + x[i].with(Op::abs)));
        const auto misfit = [&](const Expressions& at) {
            Expression sum = graph_.constant(0);
            for (std::size_t i = 0; const Expression residual : residuals(at)) {
                Expression scale = graph_.constant(0);
                for (const Expression entry : jacobian_[i++])
                    scale = scale + with_values(entry, fields_, x).with(Op::abs);
                sum =
                    sum + (residual / chosen(scale.with(Op::step), scale, graph_.constant(1))).with(Op::abs);
            }
            return sum;
        };
        const Expression before = misfit(x);
        Expression share = graph_.constant(0.25);
        for (const double tried : {1e-6, 1e-4, 1e-2, 0.1, 0.5, 1.0})
            share = chosen((before - misfit(less(x, graph_.constant(tried), step))).with(Op::step),
                           graph_.constant(tried), share);
        return less(x, share, step);
    }

    const std::vector<Equation>& equations_;
    OperatorGraph& graph_;
    Expressions fields_;
    ExpressionMatrix jacobian_;
};

}  // namespace

Expression with_values(Expression root, const Expressions& nodes, const Expressions& values) {
    return substituted(root, [&](Expression node) {
        const auto place = std::ranges::find(nodes, node);
        return place == nodes.end() ? Expression() : values[place - nodes.begin()];
    });
}

Expressions fields_of(const std::vector<Equation>& equations) {
    Expressions fields;
    std::ranges::transform(equations, std::back_inserter(fields), &Equation::field);
    return fields;
}

bool are_linear(const std::vector<Equation>& equations) {
    const Expressions fields = fields_of(equations);
    const Expressions directions(fields.size(), graph_of(fields[0]).find(Symbol::Kind::direction));
    return std::ranges::all_of(equations, [&](const Equation& equation) {
        const auto hides_a_field = [&](Expression node) {
            const Op op = node.node().op;
            const bool is_hidden = op == Op::step || op == Op::floor || op == Op::frozen ||
                                   is_operator(node, Operator::largest) || is_operator(node, Operator::solve);
            return is_hidden && holds_any(node, fields);
        };
        const auto bends = [&](Expression field) {
            return holds_any(change_of(equation.residual, {field}, directions), fields) ||
                   holds_any(change_of(equation.inflow, {field}, directions), fields);
        };
        return std::ranges::none_of(fields, bends) &&
               std::ranges::none_of(nodes_under({equation.residual, equation.inflow}), hides_a_field);
    });
}

std::vector<Root> solve_in_place(const std::vector<Equation>& equations) {
    return SmallSystem(equations).roots();
}

std::vector<Root> solve_by_linearising(const std::vector<Equation>& equations, const LinearSolver& solve) {
    OperatorGraph& graph = graph_of(equations[0].field);
    const Expressions fields = fields_of(equations);
    Expressions guesses;
    Expressions changes;
    Expressions kept;
    for (const Expression field : fields) {
        guesses.push_back(graph.declare({Symbol::Kind::solution, graph.symbol_at(field)->name}));
        changes.push_back(field - guesses.back());
        kept.push_back(field.with(Op::frozen));
    }
    const auto linearised = [&](Expression terms) {
        // No operator of a solve can hold another solve. Such a part lags by an iteration.
        terms = substituted(with_values(terms, fields, guesses), [&](Expression node) {
            return is_operator(node, Operator::part) && holds_any(node, guesses) ? node.with(Op::frozen)
                                                                                 : Expression();
        });
        return terms + change_of(terms, guesses, changes);
    };
    std::vector<Equation> linear = equations;
    for (Equation& each : linear)
        std::tie(each.residual, each.inflow) = std::pair(linearised(each.residual), linearised(each.inflow));
    const Expressions next = solve(linear, guesses);

    std::vector<Root> roots;
    Expressions first;
    for (const Expression each : next) first.push_back(with_values(each, guesses, kept).with(Op::frozen));
    for (std::size_t i = 0; i < next.size(); ++i) {
        const Expression second = with_values(next[i], guesses, first);
        const auto size_of = [&](Expression a) { return graph.make(Operator::largest, a.with(Op::abs)); };
        roots.push_back(
            {graph.make(
                 Operator::held,
                 second + undefined_if((size_of(second - first[i]) - 2e-3 * size_of(second)).with(Op::step))),
             first[i]});
    }
    return roots;
}

}  // namespace spinodal
