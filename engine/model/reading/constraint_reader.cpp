// How a SystemReader reads `solve`. Such a field is a plain symbol while all else is read, so that it stands
// still in a variational derivative. Then its solution takes its place in the rates. The energy and the
// measures see the fields as they are shown.

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/physics/constraint.hpp"
#include "engine/model/reading/system_reader.hpp"

namespace spinodal {
namespace {

/// The place of the first "=" that is no part of a comparison.
std::size_t equals_sign(const std::string& text) {
    for (std::size_t at = text.find('='); at != std::string::npos; at = text.find('=', at + 1)) {
        const bool compares = text[at + 1] == '=' || (at > 0 && std::string_view("<>!=").find(text[at - 1]) !=
                                                                    std::string_view::npos);
        if (!compares) return at;
    }
    return std::string::npos;
}

/// How far the mean of random numbers may stray from 0, over their size.
double chance_imbalance(const EquationSystem& system) {
    const int known = EquationSystem::coordinates + static_cast<int>(system.parameters.size());
    const auto is_random = [&](const FieldEquation& field) {
        return field.initial.formula.symbol_count() > known + std::ssize(field.initial.maps);
    };
    return std::ranges::any_of(system.fields, is_random)
               ? std::min(0.2, 5 / std::sqrt(system.graph.grid().cells()))
               : 0;
}

/// The coordinates of a point at which a size that is not negative is largest.
std::vector<int> place_of_largest(Expression size) {
    OperatorGraph& graph = graph_of(size);
    Expression chosen = (size - 0.999 * graph.make(Operator::largest, size)).with(Op::step);
    std::vector<int> place;
    for (int axis = 0; axis < graph.grid().axes; ++axis) {
        const Expression index = graph.find(Symbol::Kind::index, axis);
        const Expression last = graph.make(Operator::largest, chosen * index);
        chosen = chosen * (0.5 + index - last).with(Op::step);
        place.push_back((graph.coordinate(axis) + graph.spacing(axis) * (last - index)).number);
    }
    return place;
}

/// `chance` is the share of its sources by which a random start may be out of balance.
std::vector<Requirement> requirements_of(const Constraint& found, const std::string& key, double chance) {
    std::vector<Requirement> all;
    if (!found.right_size) return all;
    const int allowance = (1e-5 * found.terms_size + chance * found.right_size).number;
    if (found.defect)
        all.push_back(
            {key,
             "has no solution: its two sides differ by {:.3g} on average, whatever the field is. Where "
             "no wall has a value, the sources must add up to 0. Subtract their mean, as in c - "
             "mean(c), or give a wall a value",
             found.defect.number, allowance});
    if (found.resonance)
        all.push_back(
            {key,
             "has no solution: its two sides differ by {:.3g} on average, whatever the field is. Its "
             "sources hold a wave that the terms with the field turn into 0",
             found.resonance.number, allowance});
    if (!found.piece_defect) return all;
    std::string place;
    for (int axis = 0; axis < graph_of(found.piece_defect).grid().axes; ++axis)
        place += fmt::format("{}{} = {{{}:.4g}}", axis > 0 ? ", " : "", "xyz"[axis], axis + 1);
    all.push_back({key, unbalanced_piece(place), found.piece_defect.number, allowance,
                   place_of_largest(found.piece_defect)});
    return all;
}

/// Unknowns are eliminated in this order, so each kind is solved for within the equations of the next.
enum class Reach { pointwise, nonlocal, uniform };

/// Whether the field stands beneath a derivative, a mean or the like.
bool is_beneath_operator(Expression root, Expression field) {
    return std::ranges::any_of(atoms_of(root),
                               [&](Expression atom) { return is_operator(atom) && holds(atom, field); });
}

/// The groups of equations that need each other's fields. Each needs none of the later groups.
std::vector<std::vector<int>> groups_of(const std::map<int, Equation>& equations,
                                        const std::vector<int>& fields) {
    std::map<int, std::set<int>> needs;
    for (const int field : fields) {
        const std::vector<Expression> nodes =
            nodes_under({equations.at(field).residual, equations.at(field).inflow});
        for (const int other : fields) {
            if (other == field || std::ranges::binary_search(nodes, equations.at(other).field))
                needs[field].insert(other);
        }
    }
    for (const int between : fields) {
        for (auto& [field, needed] : needs) {
            if (field != between && needed.contains(between))
                needed.insert(needs[between].begin(), needs[between].end());
        }
    }
    std::map<std::pair<std::size_t, std::set<int>>, std::vector<int>> sorted;
    for (const auto& [field, needed] : needs) sorted[{needed.size(), needed}].push_back(field);
    std::vector<std::vector<int>> groups;
    groups.reserve(sorted.size());
    for (const auto& entry : sorted) groups.push_back(entry.second);
    return groups;
}

}  // namespace

Expression SystemReader::with_solutions(Expression root, int except) {
    return substituted(root, [&](Expression node) {
        const int field = node.node().symbol;
        return graph_.is(node, Symbol::Kind::field) && field != except && solutions_.contains(field)
                   ? solutions_.at(field)
                   : Expression();
    });
}

Equation SystemReader::read_equation(int field) {
    const std::string key = key_of(field, "solve");
    const std::string& text = table(field).solve;
    const std::size_t sign = equals_sign(text);
    if (sign == std::string::npos)
        throw KeyError(key, "needs one equals sign, as in lap(" + table(field).name + ") = -c");
    // Blanks keep the columns of the right side.
    const Expression left = keys_.number(key, text.substr(0, sign), field);
    const Expression residual = system_.logarithms.extended(
        left - keys_.number(key, std::string(sign + 1, ' ') + text.substr(sign + 1), field));
    refuse_noise(key, residual);
    require_uniform(field, key, residual);
    return {graph_.field(field), conditions_.imposed(residual, field), {}, key};
}

std::vector<Root> SystemReader::solve_group(const std::vector<Equation>& equations, bool is_in_place) {
    for (const Equation& each : equations) {
        const int field = each.field.node().symbol;
        if (bounds(field).exist() && (!is_in_place || equations.size() > 1))
            throw KeyError(key_of(field, "bounds"),
                           "a solve takes bounds only where it is pointwise or uniform, and needs no other. "
                           "Give the field a rate that relaxes to the solution");
    }
    if (is_in_place) {
        std::vector<Root> roots = solve_in_place(equations);
        const Limits& limits = bounds(equations[0].field.node().symbol);
        roots[0].solution = limits.clamp(roots[0].solution);
        return roots;
    }
    const LinearSolver solve = [&](const std::vector<Equation>& linear,
                                   const std::vector<Expression>& guesses) {
        const auto as_shown = [&](int node) {
            return with_values(graph_[node], guesses, fields_of(equations)).number;
        };
        std::vector<Expression> found;
        for (const Constraint& each : solve_for(linear, walls_)) {
            for (Requirement& required :
                 requirements_of(each, linear[found.size()].key, chance_imbalance(system_))) {
                std::tie(required.defect, required.allowance) =
                    std::pair(as_shown(required.defect), as_shown(required.allowance));
                std::ranges::transform(required.figures, required.figures.begin(), as_shown);
                system_.requirements.push_back(required);
            }
            for (const Expression coefficient : each.coefficients)
                system_.solve_coefficients.push_back(as_shown(coefficient.number));
            found.push_back(each.solution);
        }
        return found;
    };
    if (!are_linear(equations)) return solve_by_linearising(equations, solve);
    std::vector<Root> roots;
    for (const Expression solution : solve(equations, {})) roots.push_back({solution});
    return roots;
}

void SystemReader::solve_fields() {
    std::map<int, Equation> unsolved;
    for (int field = 0; field < system_.field_count(); ++field) {
        if (!table(field).solve.empty()) unsolved.emplace(field, read_equation(field));
    }
    std::map<Reach, std::vector<int>> kinds;
    std::vector<int> plain;
    for (auto& [field, equation] : unsolved) {
        if (!conditions_.is_transported(field))
            equation.residual = conditions_.as_transported(equation.residual);
        flux_terms_.emplace_back(equation.residual, field);
        equation.inflow = read_inflow(field, equation.residual);
        const bool is_nonlocal =
            !equation.inflow.equals(0) || is_beneath_operator(equation.residual, equation.field);
        (table(field).is_uniform ? kinds[Reach::uniform]
         : is_nonlocal           ? kinds[Reach::nonlocal]
                                 : plain)
            .push_back(field);
    }
    for (const std::vector<int>& group : groups_of(unsolved, plain)) {
        for (const int field : group) {
            const bool is_nonlocal = std::ranges::any_of(group, [&, field](int other) {
                return is_beneath_operator(unsolved.at(field).residual, graph_.field(other));
            });
            kinds[is_nonlocal ? Reach::nonlocal : Reach::pointwise].push_back(field);
        }
    }

    std::map<int, Root> roots;
    for (const auto& [reach, fields] : kinds) {
        for (const std::vector<int>& group : groups_of(unsolved, fields)) {
            std::vector<Equation> equations;
            equations.reserve(group.size());
            for (const int field : group) equations.push_back(unsolved.extract(field).mapped());
            const std::vector<Root> found = solve_group(equations, reach != Reach::nonlocal);
            std::vector<Expression> solutions;
            std::ranges::transform(found, std::back_inserter(solutions), &Root::solution);
            const auto eliminate = [&](Expression& terms) {
                terms = with_values(terms, fields_of(equations), solutions);
            };
            for (auto& [field, equation] : unsolved) {
                eliminate(equation.residual);
                eliminate(equation.inflow);
            }
            for (auto& [field, root] : roots) {
                eliminate(root.solution);
                // The state has a guess for a nonlinear one, which may be safer than what comes of it.
                if (root.improved && !found[0].improved) eliminate(root.improved);
            }
            for (std::size_t i = 0; i < group.size(); ++i) roots[group[i]] = found[i];
        }
    }
    for (const auto& [field, root] : roots) {
        FieldEquation& equation = system_.fields[field];
        solutions_[field] = root.solution;
        if (is_operator(root.solution)) system_.labels.emplace(root.solution.number, fields_[field].name);
        equation.improved = root.improved.number;
        if (root.improved && bounds(field).exist())
            equation.shown = bounds(field).clamp(graph_.field(field)).number;
        if (root.improved) continue;
        equation.shown = root.solution.number;
        equation.settled = graph_.constant(0).number;
    }
}

void SystemReader::bind_solutions() {
    if (std::ranges::all_of(scenario_.fields, &std::string::empty, &Field::solve)) return;
    for (int field = 0; field < system_.field_count(); ++field) {
        FieldEquation& equation = system_.fields[field];
        const int unbound = equation.rate;
        for (int* node : {&equation.rate, &equation.damping, &equation.viscous, &equation.viscous_symbol,
                          &equation.bounded, &equation.updated}) {
            if (*node >= 0) *node = with_solutions(graph_[*node]).number;
        }
        equation.only_relaxes &= equation.rate == unbound;
    }
}

}  // namespace spinodal
