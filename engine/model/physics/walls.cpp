#include "engine/model/physics/walls.hpp"

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/formula/differentiation.hpp"
#include "engine/model/physics/wall_terms.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;
constexpr unsigned on_unknowns = on_fields | on_direction | on_trial;

bool is_walled(const OperatorGraph& graph, int axis) {
    return (graph.walls() >> axis & 1) != 0;
}

bool is_jump(Expression node) {
    const Op op = node.node().op;
    return op == Op::step || op == Op::floor || op == Op::when;
}

/// A formula of the place alone, without jumps. It need not be periodic, so calculus does better than the
/// grid.
bool has_exact_slope(Expression a) {
    return !graph_of(a).depends(a, on_unknowns | on_noise) &&
           std::ranges::none_of(nodes_under({a}), [](Expression node) {
               return is_operator(node) || is_jump(node) || graph_of(node).is(node, Kind::map);
           });
}

Expression exact_slope(Expression a, int axis) {
    OperatorGraph& graph = graph_of(a);
    return partial_derivative(a, graph.find(Kind::index, axis)) / graph.spacing(axis);
}

/// An offset that calculus has made, as opposed to one from the values on the walls.
bool is_correction(Expression node) {
    return is_flux_offset(node) ||
           (is_operator(node, Operator::offset) && graph_of(node).depends(node, on_unknowns));
}

bool ends_calculus(Expression node) {
    return is_atom(node) && !is_correction(node);
}

/// Whether it holds that coordinate outside of its derivatives, and does not jump with it.
bool follows_place(Expression a, int axis) {
    OperatorGraph& graph = graph_of(a);
    if (!graph.depends(a, on_place) || graph.depends(a, on_noise)) return false;
    std::set<Expression> moving{graph.find(Kind::index, axis)};
    for (const Expression node : nodes_under({a}, ends_calculus)) {
        const bool steers = !ends_calculus(node) && moving.contains(node.a());
        if (steers && is_jump(node)) return false;
        if (steers || (!is_atom(node) && moving.contains(node.b()))) moving.insert(node);
    }
    return moving.contains(a);
}

/// Whether it is neither a value nor a flux at the walls of that axis, as u + ∂u/∂x is.
bool is_mixed(Expression a, int axis) {
    OperatorGraph& graph = graph_of(a);
    if (!is_walled(graph, axis) || graph.depends(a, on_noise)) return false;
    const Expression level = with_level_slopes(a, axis);
    return !graph.is_even(level, axis) && (graph.odd_axes(level) >> axis & 1) == 0;
}

unsigned open_ends(Expression flux, int axis) {
    unsigned open = 0;
    for (const Expression slope : fixed_slopes(flux, axis)) open |= ends_of(slope);
    return open;
}

/// The true divergence, written so that an equation can still keep its flux within the domain.
Expression with_flux_offset(Expression closed, Expression whole, int axis) {
    return closed + graph_of(closed).make(Operator::offset, whole - closed, axis + 4 * both_ends);
}

}  // namespace

Expression spreading(Expression flux, int axis) {
    OperatorGraph& graph = graph_of(flux);
    return axis == 0 && graph.grid().is_radial() ? graph.grid().radial_power * flux / graph.coordinate(0)
                                                 : graph.constant(0);
}

Expression with_level_slopes(Expression flux, int axis) {
    OperatorGraph& graph = graph_of(flux);
    return with_atoms_replaced(flux, [&](Expression atom) {
        if (is_slope_offset(atom, axis)) return graph.constant(0);
        const bool is_slope = is_operator(atom, Operator::fixed_gradient) && axis_of(atom) == axis;
        return is_slope ? graph.make(Operator::gradient, atom.a(), axis) : atom;
    });
}

Expression divergence_through(Expression flux, int axis, unsigned ends, Expression parts) {
    OperatorGraph& graph = graph_of(flux);
    const std::vector<Expression> slopes = fixed_slopes(flux, axis);
    if (!parts && !slopes.empty() &&
        std::ranges::count(slopes, slopes[0].b(), &Expression::b) == std::ssize(slopes))
        parts = slopes[0].b();
    return ends == 0 ? graph.make(Operator::divergence, with_level_slopes(flux, axis), axis)
                     : graph.make(Operator::open_divergence, flux, axis + 4 * static_cast<int>(ends), parts);
}

std::vector<Expression> fixed_slopes(Expression flux, int axis) {
    std::vector<Expression> slopes = atoms_of(flux);
    std::erase_if(slopes, [&](Expression atom) {
        return !is_operator(atom, Operator::fixed_gradient) || axis_of(atom) != axis;
    });
    return slopes;
}

void Walls::fix(Expression field, int wall, Expression value, Expression share) {
    if (!share) share = graph_.constant(1);
    Fixed& own =
        values_[field].try_emplace(wall, Fixed{graph_.constant(0), graph_.constant(0)}).first->second;
    own = {own.value + share.with(Op::when, value), own.share + share};
}

Expression Walls::parts(Expression field, int axis) const {
    if (!values_.contains(field) || axis >= graph_.grid().axes) return {};
    std::vector shares(2, graph_.constant(1));
    for (const auto& [wall, fixed] : values_.at(field)) {
        for (int side = 2 * axis; side < 2 * axis + 2; ++side)
            shares[side % 2] =
                shares[side % 2] - meets(graph_, wall, side) * (1 - on_wall(fixed.share, side));
    }
    return shares[0].equals(1) && shares[1].equals(1) ? Expression() : graph_.list(shares);
}

Expression Walls::carried_across(Expression flux, int axis) const {
    Expression sum = graph_.constant(0);
    if (!crossings_.contains(axis)) return sum;
    const Expression velocity = crossings_.at(axis).first;
    for (int side = 2 * axis; const Expression speed : crossings_.at(axis).second) {
        const auto on_the_wall = [&](Expression atom) {
            if (!values_.contains(atom)) return atom;
            Expression value = atom;
            for (const auto& [wall, fixed] : values_.at(atom))
                value =
                    value +
                    meets(graph_, wall, side).with(Op::when, on_wall(fixed.value - fixed.share * atom, side));
            return value;
        };
        const auto at = [&](Expression own) {
            return with_atoms_replaced(
                flux, [&](Expression atom) { return atom == velocity ? own : on_the_wall(atom); });
        };
        if (!speed.equals(0))
            sum = sum + (side % 2 == 0 ? -1 : 1) * graph_.radial_ratio(side) *
                            (at(graph_.make(Operator::held, speed)) - at(graph_.constant(0))) /
                            graph_.spacing(axis);
        ++side;
    }
    return sum;
}

Ends Walls::ends(Expression field, int axis) const {
    const auto found = values_.find(field);
    if (found == values_.end() || axis >= graph_.grid().axes) return {};
    const auto at = [&](int wall, unsigned end) { return found->second.contains(wall) ? end : 0; };
    return static_cast<Ends>(at(2 * axis, low_end) | at(2 * axis + 1, high_end) | at(Wall::mask, mask_end));
}

bool Walls::has_wall_value(Expression a, int axis) const {
    return !values_.empty() && !graph_.depends(a, on_operators) &&
           std::ranges::any_of(atoms_of(a), [&](Expression atom) { return ends(atom, axis) != 0; });
}

Expression Walls::slope_of(Expression field, int axis) {
    const Ends fixed = ends(field, axis);
    if (fixed == 0) return graph_.make(Operator::gradient, field, axis);
    const auto fixed_gradient = [&](Expression a) {
        return graph_.make(Operator::fixed_gradient, a, axis + 4 * static_cast<int>(fixed),
                           parts(field, axis));
    };
    const std::map<int, Fixed>& values = values_.at(field);
    Expression offset = graph_.constant(0);
    if (!graph_.is_spectral()) {
        for (const auto& [wall, own] : values) {
            for (const int side : {2 * axis, 2 * axis + 1}) {
                const Expression distance =
                    (side % 2 == 0 ? -1 : 1) * graph_.reach(side) * graph_.spacing(axis);
                offset =
                    offset +
                    graph_.make(Operator::at_edge,
                                meets(graph_, wall, side).with(Op::when, on_wall(own.value, side) / distance),
                                side);
            }
        }
    } else {
        // The field is a straight line through its values, plus a part that is 0 on those walls.
        const auto at = [&](int side) { return on_wall(values.at(side).value, side); };
        const Expression first = at(fixed == high_end ? 2 * axis + 1 : 2 * axis);
        const auto points = static_cast<double>(graph_.grid().size.at(axis));
        const Expression rise = (1 / points) * (at(fixed == low_end ? 2 * axis : 2 * axis + 1) - first);
        offset = rise / graph_.spacing(axis) -
                 fixed_gradient(first + rise * (0.5 + graph_.find(Kind::index, axis)));
    }
    return fixed_gradient(field) + graph_.make(Operator::offset, offset, axis);
}

Expression Walls::gradient(Expression a, int axis) {
    if (!has_wall_value(a, axis)) return graph_.make(Operator::gradient, a, axis);
    expanded_.insert(a);
    Expression slope = exact_slope(a, axis);
    for (const Expression atom : atoms_of(a)) {
        if (!graph_.is(atom, Kind::index)) slope = slope + partial_derivative(a, atom) * slope_of(atom, axis);
    }
    return slope;
}

Expression Walls::of_flux(Expression flux, int axis) const {
    const unsigned open = open_ends(flux, axis);
    const Expression carried = carried_across(flux, axis);
    if (open == 0 || carried.equals(0)) return divergence_through(flux, axis, open) + carried;
    // What the fluid carries must not pass a second time beside a slope.
    const Expression still = with_atoms_replaced(
        flux, [&](Expression atom) { return atom == crossings_.at(axis).first ? graph_.constant(0) : atom; });
    return divergence_through(still, axis, open) + divergence_through(flux - still, axis, 0) + carried;
}

Expression Walls::on_grid(Expression a, int axis) {
    if (has_exact_slope(a)) return exact_slope(a, axis);
    const unsigned open = open_ends(a, axis);
    return graph_.is_even(a, axis) && open == 0 ? gradient(a, axis) : of_flux(a, axis) - spreading(a, axis);
}

Expression Walls::by_calculus(Expression a, int axis) {
    const auto is_whole = [&](Expression node) {
        if (ends_calculus(node) || has_exact_slope(node)) return true;
        return !is_mixed(node, axis) && !follows_place(node, axis) &&
               std::ranges::none_of(atoms_of(node), is_correction);
    };
    return rewrite(
        a,
        [&](Expression node, Expression da, Expression db) {
            if (da) return is_operator(node) ? da : chain_rule(node, da, db);
            // A derivative along another axis may come second.
            if (is_derivative(node) && is_mixed(node, axis))
                return graph_.rebuilt(node, by_calculus(node.a(), axis));
            return on_grid(node, axis);
        },
        is_whole);
}

Expression Walls::derivative(Expression a, int axis) {
    if (axis >= graph_.grid().axes) return graph_.constant(0);
    if (is_mixed(a, axis)) return by_calculus(a, axis);
    const Expression plain = on_grid(a, axis);
    if (has_exact_slope(a) || has_wall_value(a, axis) || !follows_place(a, axis)) return plain;
    const Expression whole = by_calculus(a, axis);
    return graph_.is_even(with_level_slopes(a, axis), axis)
               ? plain + graph_.make(Operator::offset, whole - plain, axis)
               : with_flux_offset(plain, whole, axis);
}

Expression Walls::divergence(Expression flux, int axis) {
    if (axis >= graph_.grid().axes) return graph_.constant(0);
    const bool has_ends = is_walled(graph_, axis);
    if (has_exact_slope(flux) && !has_ends) return exact_slope(flux, axis);
    const Expression plain = of_flux(flux, axis);
    // A coefficient may jump where a periodic axis closes, but the flux that it gives does not.
    const bool has_formula =
        graph_.depends(flux, on_operators) ? std::ranges::any_of(atoms_of(flux), is_correction) : !has_ends;
    return has_exact_slope(flux) || (has_formula && follows_place(flux, axis))
               ? with_flux_offset(plain, by_calculus(flux, axis) + spreading(flux, axis), axis)
               : plain;
}

Vector Walls::without_curls(Vector flux) {
    const auto parts_of = [](Expression sum) { return linear_parts(sum, on_anything); };
    // The f for which a sum holds all parts of f times the term, and what is left of the sum then.
    const auto take = [&](Expression sum, Expression term) -> std::optional<std::array<Expression, 2>> {
        std::map<Expression, Expression> parts = parts_of(sum);
        const std::map<Expression, Expression> wanted = parts_of(term);
        const auto plain = std::ranges::find_if(wanted, [&](const auto& part) {
            return parts.contains(part.first) && part.second.node().op == Op::constant;
        });
        if (plain == wanted.end()) return std::nullopt;
        const Expression common = parts[plain->first] / plain->second;
        for (const auto& [part, factor] : parts_of(common * term)) {
            if (!parts.contains(part) || parts[part] != factor) return std::nullopt;
            parts.erase(part);
        }
        Expression rest = graph_.constant(0);
        for (const auto& [part, factor] : parts) rest = rest + factor * part;
        return std::array{common, rest};
    };
    for (const auto& [i, j] : {std::pair(0, 1), {1, 2}, {2, 0}}) {
        if (flux.at(i).equals(0) || flux.at(j).equals(0)) continue;
        std::set<Expression> potentials = expanded_;
        for (const Expression atom : atoms_of(flux.at(i))) {
            if (is_derivative(atom) && axis_of(atom) == j) potentials.insert(atom.a());
        }
        for (const Expression potential : potentials) {
            const auto first = take(flux.at(i), derivative(potential, j));
            const auto second = first ? take(flux.at(j), derivative(potential, i)) : std::nullopt;
            if (!second || !((*first)[0] + (*second)[0]).equals(0)) continue;
            flux.at(i) = (*first)[1];
            flux.at(j) = (*second)[1];
        }
    }
    return flux;
}

Expression Walls::divergence(const Vector& flux) {
    const auto summed = [&](const Vector& w) {
        const Expression in_plane = divergence(w[0], 0) + divergence(w[1], 1);
        return in_plane + divergence(w[2], 2);
    };
    const Vector rest = graph_.grid().is_radial() ? flux : without_curls(flux);
    if (rest == flux) return summed(flux);
    const Expression whole = summed(rest);
    return whole.equals(0) ? whole : with_flux_offset(summed(flux), whole, every_axis);
}

Expression Walls::laplacian(Expression a) {
    const auto along_any = [&](const std::function<bool(int)>& holds_along) {
        return std::ranges::any_of(std::array{0, 1, 2}, holds_along);
    };
    const auto summed = [&](const std::function<Expression(Expression, int)>& of_slope) {
        Expression sum = graph_.constant(0);
        for (int axis = 0; axis < graph_.grid().axes; ++axis) sum = sum + of_slope(derivative(a, axis), axis);
        return sum;
    };
    const auto twice = [&](Expression slope, int axis) {
        return derivative(slope, axis) + spreading(slope, axis);
    };
    if (has_exact_slope(a)) return summed(twice);
    if (along_any([&](int axis) { return has_wall_value(a, axis); })) {
        // With its factor outside, the parts make a Laplacian again where an equation closes the walls.
        if (const auto parts = linear_parts(a, on_anything); parts.size() == 1 && parts.begin()->first != a)
            return parts.begin()->second * laplacian(parts.begin()->first);
        return summed([&](Expression slope, int axis) { return divergence(slope, axis); });
    }
    const bool needs_calculus = along_any([&](int axis) {
        return is_mixed(a, axis) || (!graph_.depends(a, on_operators) && follows_place(a, axis));
    });
    return needs_calculus ? with_flux_offset(graph_.laplacian(a), summed(twice), every_axis)
                          : graph_.laplacian(a);
}

}  // namespace spinodal
