// How a SystemReader reads `solve`. Such a field is a plain symbol while all else is read, so that it stands
// still in a variational derivative. Then its solution takes its place in the rates. The energy and the
// measures see the fields as they are shown.

#include <fmt/format.h>

#include <cmath>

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

}  // namespace

Expression SystemReader::with_solutions(Expression root, int except) {
    return substituted(root, [&](Expression node) {
        const int field = node.node().symbol;
        return graph_.is(node, Symbol::Kind::field) && field != except && !table(field).solve.empty()
                   ? solution(field)
                   : Expression();
    });
}

Expression SystemReader::solution(int field) {
    FieldEquation& equation = system_.fields[field];
    if (equation.shown >= 0) return graph_[equation.shown];
    const std::string key = key_of(field, "solve");
    const std::string& text = table(field).solve;
    const std::size_t sign = equals_sign(text);
    if (sign == std::string::npos)
        throw KeyError(key, "needs one equals sign, as in lap(" + table(field).name + ") = -c");
    try {
        enter(fields_[field].name);
    } catch (const InputError& error) {
        throw KeyError(key, std::string(error.what()) +
                                ". Each field is solved for by itself, so give one of them a rate");
    }
    // Blanks keep the columns of the right side.
    const Expression left = keys_.number(key, text.substr(0, sign), field);
    Expression residual = system_.logarithms.extended(
        left - keys_.number(key, std::string(sign + 1, ' ') + text.substr(sign + 1), field));
    refuse_noise(key, residual);
    residual = conditions_.imposed(residual, field);
    if (!conditions_.is_transported(field)) residual = conditions_.as_transported(residual);
    flux_terms_.emplace_back(residual, field);
    const Expression inflow = read_inflow(field, residual);
    const Constraint found = solve_for(graph_.field(field), with_solutions(residual, field),
                                       with_solutions(inflow, field), walls_, key);
    being_read_.pop_back();

    std::ranges::move(requirements_of(found, key, chance_imbalance(system_)),
                      std::back_inserter(system_.requirements));
    for (const Expression each : found.coefficients) system_.solve_coefficients.push_back(each.number);
    if (is_operator(found.solution)) system_.labels.emplace(found.solution.number, fields_[field].name);
    equation.shown = found.solution.number;
    equation.settled = graph_.constant(0).number;
    return found.solution;
}

void SystemReader::bind_solutions() {
    if (std::ranges::all_of(scenario_.fields, &std::string::empty, &Field::solve)) return;
    for (int field = 0; field < system_.field_count(); ++field) {
        FieldEquation& equation = system_.fields[field];
        const int unbound = equation.rate;
        for (int* node : {&equation.rate, &equation.damping, &equation.viscous, &equation.viscous_symbol}) {
            if (*node >= 0) *node = with_solutions(graph_[*node]).number;
        }
        equation.only_relaxes &= equation.rate == unbound;
    }
}

}  // namespace spinodal
