#include "engine/compiler/graph/calculus.hpp"

#include "engine/model/formula/differentiation.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

void add_to(std::map<Expression, Expression>& sums, Expression key, Expression term) {
    const auto [entry, is_new] = sums.try_emplace(key, term);
    if (!is_new) entry->second = entry->second + term;
}

/// Takes out the entry of the latest node, which nothing that is left can add to.
std::pair<Expression, Expression> take_last(std::map<Expression, Expression>& sums) {
    const auto entry = sums.extract(std::prev(sums.end()));
    return {entry.key(), entry.mapped()};
}

bool is_frozen(Expression node) {
    return node.node().op == Op::frozen || is_operator(node, Operator::typical) ||
           is_operator(node, Operator::largest);
}

Expression adjoint(Expression node, Expression weight) {
    if (kind_of(node) == Operator::offset) return weight;
    const OperatorTraits& traits = traits_of(kind_of(node));
    return traits.adjoint_sign *
           graph_of(node).make(traits.adjoint.value(), weight, detail_of(node), node.b());
}

/// L δx = δb − δL x, where `changes` is the pair of δb and δL.
Expression tangent_of_solve(Expression node, Expression changes) {
    if (changes.equals(0)) return changes;
    OperatorGraph& graph = graph_of(node);
    const std::vector<int> trials = graph.problems[detail_of(node)].trials;
    const auto solved = [&](Expression each) {
        return graph.is(each, Kind::trial) ? graph.make(Operator::part, node, graph.symbol_at(each)->index)
                                           : each;
    };
    std::vector<Expression> right = items_of(changes.a(), trials.size());
    for (std::size_t i = 0; const Expression product : items_of(changes.b(), trials.size())) {
        right[i] = right[i] - rewrite(
                                  product,
                                  [&](Expression each, Expression a, Expression b) {
                                      return a ? graph.rebuilt(each, a, b) : solved(each);
                                  },
                                  [&](Expression each) { return !graph.depends(each, on_trial); });
        ++i;
    }
    return graph.rebuilt(node, graph.make(Operator::pair, graph.list(right), 0, node.a().b()), node.b());
}

Expression tangent_beside(Expression root, const std::function<Expression(Expression)>& change,
                          const NodeTest& stands_still) {
    OperatorGraph& graph = graph_of(root);
    return rewrite(
        root,
        [&](Expression node, Expression da, Expression db) {
            const Expression own = node.node().op == Op::symbol ? change(node) : Expression();
            if (!da) return own ? own : graph.constant(0);
            if (!is_operator(node)) return chain_rule(node, da, db);
            if (kind_of(node) == Operator::solve) return tangent_of_solve(node, da);
            return graph.make(kind_of(node), da, detail_of(node),
                              kind_of(node) == Operator::pair ? db : node.b());
        },
        stands_still);
}

Expression direction_of(Expression symbol) {
    OperatorGraph& graph = graph_of(symbol);
    return graph.is(symbol, Kind::field) ? graph.find(Kind::direction, symbol.node().symbol) : Expression();
}

bool is_never_stiff(Expression node) {
    return is_frozen(node) || is_operator(node, Operator::held);
}

}  // namespace

Expression substituted(Expression root, const std::function<Expression(Expression)>& replacement) {
    return rewrite(root, [&](Expression node, Expression a, Expression b) {
        const Expression other = replacement(node);
        return other ? other : graph_of(root).rebuilt(node, a, b);
    });
}

Expression with_atoms_replaced(Expression root, const std::function<Expression(Expression)>& replacement) {
    return rewrite(
        root,
        [&](Expression node, Expression a, Expression b) {
            const Expression other = a ? Expression() : replacement(node);
            return other ? other : graph_of(root).rebuilt(node, a, b);
        },
        is_atom);
}

std::vector<Expression> atoms_of(Expression root) {
    std::vector<Expression> atoms = nodes_under({root}, is_atom);
    std::erase_if(atoms, [](Expression node) { return !is_atom(node) || node.node().op == Op::constant; });
    return atoms;
}

std::map<Expression, Expression> linear_parts(Expression root, unsigned within, unsigned not_on) {
    OperatorGraph& graph = graph_of(root);
    const auto is_factor = [&](Expression node) { return !graph.depends(node, not_on); };
    std::map<Expression, Expression> waiting{{root, graph.constant(1)}};
    std::map<Expression, Expression> parts;
    while (!waiting.empty()) {
        const auto [node, factor] = take_last(waiting);
        const Op op = graph.depends(node, within) ? node.node().op : Op::symbol;
        const bool multiplies = op == Op::multiply || op == Op::guarded_multiply;
        if (is_factor(node)) {
            if (!node.equals(0)) add_to(parts, graph.constant(1), factor * node);
        } else if (op == Op::add || op == Op::subtract) {
            add_to(waiting, node.a(), factor);
            add_to(waiting, node.b(), op == Op::add ? factor : -factor);
        } else if (op == Op::negate) {
            add_to(waiting, node.a(), -factor);
        } else if (multiplies && is_factor(node.a())) {
            add_to(waiting, node.b(), factor * node.a());
        } else if ((multiplies || op == Op::divide || op == Op::guarded_divide) && is_factor(node.b())) {
            add_to(waiting, node.a(), multiplies ? factor * node.b() : factor / node.b());
        } else {
            parts.emplace(node, factor);
        }
    }
    std::erase_if(parts, [](const auto& part) { return part.second.equals(0); });
    return parts;
}

Expression tangent(Expression root, const std::function<Expression(Expression)>& change) {
    return tangent_beside(root, change, is_frozen);
}

Expression jacobian_product(Expression root) {
    return tangent(root, direction_of);
}

Expression stiff_product(Expression root) {
    OperatorGraph& graph = graph_of(root);
    return rewrite(
        root,
        [&](Expression node, Expression da, Expression db) {
            if (!da || is_reduction(node)) return graph.constant(0);
            if (!is_operator(node)) return chain_rule(node, da, db);
            return graph.make(kind_of(node),
                              graph.depends(node.a(), on_operators)
                                  ? da
                                  : tangent_beside(node.a(), direction_of, is_never_stiff),
                              detail_of(node), node.b());
        },
        is_never_stiff);
}

bool holds(Expression root, Expression node) {
    return std::ranges::binary_search(nodes_under({root}), node);
}

/// Backwards through the operators, but forwards through each pointwise stretch between them, so that a
/// branch that is not taken spoils nothing.
std::vector<Expression> variational_derivatives(Expression density) {
    OperatorGraph& graph = graph_of(density);
    std::map<Expression, Expression> weights;
    const auto spread = [&](Expression expression, Expression weight) {
        for (const Expression atom : atoms_of(expression)) {
            if (graph.depends(atom, on_fields) && !is_operator(atom, Operator::held) && !is_frozen(atom))
                add_to(weights, atom, weight * partial_derivative(expression, atom));
        }
    };
    spread(density, graph.constant(1));
    std::vector<Expression> derivatives(graph.field_count(), graph.constant(0));
    while (!weights.empty()) {
        const auto [atom, weight] = take_last(weights);
        if (is_operator(atom)) {
            spread(atom.a(), adjoint(atom, weight));
        } else {
            derivatives[atom.node().symbol] = weight;
        }
    }
    return derivatives;
}

Expression without_noise(Expression root) {
    OperatorGraph& graph = graph_of(root);
    return substituted(root, [&](Expression node) {
        return graph.is(node, Kind::white) || graph.is(node, Kind::thermal) ? graph.constant(0)
                                                                            : Expression();
    });
}

Expression at_rest(Expression root) {
    OperatorGraph& graph = graph_of(root);
    return rewrite(without_noise(root), [&](Expression node, Expression a, Expression b) {
        if (!is_operator(node)) return graph.rebuilt(node, a, b);
        const Operator kind = kind_of(node);
        if (traits_of(kind).vanishes_at_rest) return graph.constant(0);
        return kind == Operator::filter ? at_zero_wavenumber(b) * a : a;
    });
}

Expression at_zero_wavenumber(Expression multiplier) {
    OperatorGraph& graph = graph_of(multiplier);
    return substituted(multiplier, [&](Expression node) {
        return node.node().op == Op::symbol && graph.depends(node, on_waves) ? graph.constant(0)
                                                                             : Expression();
    });
}

Expression uncancelled(Expression root) {
    return rewrite(
        root,
        [](Expression node, Expression a, Expression b) {
            switch (node.node().op) {
            case Op::add:
            case Op::subtract: return a + b;
            case Op::multiply: return a * b;
            case Op::negate: return a;
            default: return node.with(Op::abs);
            }
        },
        is_atom);
}

}  // namespace spinodal
