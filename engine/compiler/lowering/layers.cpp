#include "engine/compiler/lowering/layers.hpp"

#include <algorithm>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/formula/differentiation.hpp"

namespace spinodal {
namespace {

/// The numbers of its factors that vary, in order, so that all its multiples have the same. A divisor has the
/// complement of its number.
std::vector<int> varying_factors(Expression coefficient) {
    std::vector<int> factors;
    for (std::vector<std::pair<Expression, bool>> waiting{{coefficient, false}}; !waiting.empty();) {
        const auto [node, divides] = waiting.back();
        waiting.pop_back();
        if (!graph_of(node).depends(node, on_cell)) continue;
        const Op op = node.node().op;
        const bool is_quotient = op == Op::divide || op == Op::guarded_divide;
        if (is_quotient || op == Op::multiply || op == Op::guarded_multiply || op == Op::negate) {
            waiting.emplace_back(node.a(), divides);
            if (node.b()) waiting.emplace_back(node.b(), divides != is_quotient);
        } else {
            factors.push_back(divides ? ~node.number : node.number);
        }
        // A chain of squares has very many.
        if (factors.size() > 256) return {coefficient.number};
    }
    std::ranges::sort(factors);
    return factors;
}

/// Writes pointwise expressions as sums of coefficients times slopes. A slope lives on the faces along one
/// axis, and so do the sums and products of such slopes. A coefficient lives in the cells.
class SlopeSums {
public:
    struct Sum {
        std::map<Expression, Expression> coefficients;  ///< By their slopes.
        Expression rest;
        bool has_slopes = false;  ///< In its rest too.
    };

    /// Takes a node apart, after its operands. `plain` is what stands for it where it is left whole.
    const Sum& add(Expression node, Expression plain) {
        OperatorGraph& graph = graph_of(node);
        const Op op = node.node().op;
        const Sum a = is_atom(node) ? Sum() : sums_.at(node.a());
        const Sum b = is_atom(node) || !node.b() ? Sum() : sums_.at(node.b());
        Sum sum{{}, plain, a.has_slopes || b.has_slopes};
        const auto scale = [&](const Sum& of, const std::function<Expression(Expression)>& change) {
            for (const auto& [slope, each] : of.coefficients) sum.coefficients[slope] = change(each);
            sum.rest = change(of.rest);
        };
        const bool multiplies = op == Op::multiply || op == Op::guarded_multiply;
        if (const int axis = slope_axis(node); axis >= 0) {
            axes_[node] = axes_[plain] = axis;
            sum = {{{plain, graph.constant(1)}}, graph.constant(0), true};
        } else if (a.coefficients.empty() && b.coefficients.empty()) {
            return sums_[node] = sum;
        } else if (op == Op::add || op == Op::subtract) {
            sum.coefficients = a.coefficients;
            for (const auto& [slope, each] : b.coefficients) {
                Expression& own = sum.coefficients.try_emplace(slope, graph.constant(0)).first->second;
                own = own.with(op, each);
            }
            sum.rest = a.rest.with(op, b.rest);
        } else if (op == Op::negate) {
            scale(a, std::negate());
        } else if ((multiplies || op == Op::when) && !a.has_slopes) {
            scale(b, [&](Expression each) { return a.rest.with(op, each); });
        } else if ((multiplies || op == Op::divide || op == Op::guarded_divide) && !b.has_slopes) {
            scale(a, [&](Expression each) { return each.with(op, b.rest); });
        }
        return sums_[node] = sum;
    }

    int axis(Expression slope) const { return axes_.at(slope); }

private:
    /// −1 for a node that is no slope.
    int slope_axis(Expression node) const {
        if (is_operator(node)) {
            const bool is_slope =
                kind_of(node) == Operator::gradient || kind_of(node) == Operator::full_gradient ||
                kind_of(node) == Operator::fixed_gradient || is_slope_offset(node, axis_of(node));
            return is_slope ? axis_of(node) : -1;
        }
        const Op op = node.node().op;
        const bool joins = (op == Op::add || op == Op::multiply) && axes_.contains(node.a()) &&
                           axes_.contains(node.b()) && axes_.at(node.a()) == axes_.at(node.b());
        return joins ? axes_.at(node.a()) : -1;
    }

    std::map<Expression, Sum> sums_;
    std::map<Expression, int> axes_;
};

/// Whether an atom of a coefficient varies, other than with those fields.
bool is_layer(Expression atom, const std::set<int>& moved) {
    OperatorGraph& graph = graph_of(atom);
    return graph.depends(atom, on_cell) &&
           std::ranges::none_of(moved, [&](int field) { return holds(atom, graph[field]); });
}

bool is_divergence(Expression node) {
    return is_operator(node, Operator::divergence) || is_operator(node, Operator::open_divergence);
}

/// A sum with its like divergences as one, so that the parts of a coefficient meet before it is layered.
Expression joined_sum(Expression sum) {
    OperatorGraph& graph = graph_of(sum);
    const std::map<Expression, Expression> parts = linear_parts(sum, on_operators);
    if (std::ranges::none_of(parts, [](const auto& part) { return is_divergence(part.first); })) return sum;
    std::map<std::pair<Operator, int>, Expression> fluxes;
    bool has_joined = false;
    const auto add = [&](Operator kind, int detail, Expression flux) {
        const auto [entry, is_new] = fluxes.try_emplace({kind, detail}, flux);
        if (!is_new) entry->second = entry->second + flux;
        has_joined |= !is_new;
    };
    Expression joined = graph.constant(0);
    for (const auto& [part, factor] : parts) {
        if (is_divergence(part)) {
            add(kind_of(part), detail_of(part), factor * part.a());
        } else if (is_operator(part, Operator::laplacian)) {
            for (int axis = 0; axis < graph.grid().axes; ++axis)
                add(Operator::divergence, axis, factor * graph.make(Operator::gradient, part.a(), axis));
        } else {
            joined = joined + factor * part;
        }
    }
    if (!has_joined) return sum;
    for (const auto& [key, flux] : fluxes) joined = joined + graph.make(key.first, flux, key.second);
    return joined;
}

Expression with_joined_fluxes(Expression root) {
    return rewrite(root, [](Expression node, Expression a, Expression b) {
        const Expression own = graph_of(node).rebuilt(node, a, b);
        const bool is_sum = node.node().op == Op::add || node.node().op == Op::subtract;
        return is_sum && graph_of(own).depends(own, on_operators) ? joined_sum(own) : own;
    });
}

}  // namespace

bool jumps(Expression coefficient, const NodeTest& is_rough) {
    return std::ranges::any_of(nodes_under({coefficient}, is_atom), [&](Expression node) {
        const Op op = node.node().op;
        return ((op == Op::step || op == Op::floor) && graph_of(node).depends(node, on_cell)) ||
               is_rough(node);
    });
}

bool has_layers(OperatorGraph& graph) {
    for (const auto& [factors, moved] : graph.flux_coefficients) {
        for (const int factor : factors) {
            for (const Expression atom : atoms_of(graph[std::max(factor, ~factor)])) {
                if (is_layer(atom, moved)) return true;
            }
        }
    }
    return false;
}

void note_flux_coefficients(Expression equation, Expression field, const NodeTest& is_rough) {
    OperatorGraph& graph = graph_of(equation);
    for (const Expression term : atoms_of(with_joined_fluxes(equation))) {
        if (!is_divergence(term)) continue;
        SlopeSums sums;
        SlopeSums::Sum flux;
        for (const Expression node : nodes_under({term.a()}, is_atom)) flux = sums.add(node, node);
        for (const auto& [slope, coefficient] : flux.coefficients) {
            if (sums.axis(slope) != axis_of(term) || !graph.depends(coefficient, on_cell)) continue;
            if (graph.order() != 2 && !jumps(coefficient, is_rough)) continue;
            std::set<int>& moved = graph.flux_coefficients[varying_factors(coefficient)];
            moved.insert(field.number);
            for (const Expression atom : atoms_of(slope)) {
                if (is_operator(atom) && is_atom(atom.a())) moved.insert(atom.a().number);
            }
        }
    }
}

std::optional<std::vector<Expression>> moved_atoms(Expression coefficient) {
    OperatorGraph& graph = graph_of(coefficient);
    const auto found = graph.flux_coefficients.find(varying_factors(coefficient));
    if (found == graph.flux_coefficients.end()) return std::nullopt;
    std::vector<Expression> moved = atoms_of(coefficient);
    std::erase_if(moved, [&](Expression atom) { return !graph.depends(atom, on_cell); });
    const auto layers = std::erase_if(moved, [&](Expression atom) { return is_layer(atom, found->second); });
    return layers > 0 ? std::optional(moved) : std::nullopt;
}

Expression with_layered_fluxes(Expression root) {
    OperatorGraph& graph = graph_of(root);
    if (!has_layers(graph)) return root;
    SlopeSums sums;
    return rewrite(with_joined_fluxes(root), [&](Expression node, Expression a, Expression b) {
        const Expression plain = graph.rebuilt(node, a, b);
        const SlopeSums::Sum& sum = sums.add(node, plain);
        if (std::ranges::none_of(sum.coefficients,
                                 [](const auto& term) { return moved_atoms(term.second).has_value(); }))
            return plain;
        Expression layered = sum.rest;
        for (const auto& [slope, coefficient] : sum.coefficients)
            layered = layered + (moved_atoms(coefficient)
                                     ? graph.make(Operator::on_faces, coefficient, sums.axis(slope), slope)
                                     : coefficient * slope);
        return layered;
    });
}

/// No product of the two is formed, which single precision might not hold.
Expression in_series(Expression a, Expression b) {
    const Expression both = a.with(Op::abs) + b.with(Op::abs);
    return a * (b.with(Op::abs) / both).with(Op::finite) + b * (a.with(Op::abs) / both).with(Op::finite);
}

}  // namespace spinodal
