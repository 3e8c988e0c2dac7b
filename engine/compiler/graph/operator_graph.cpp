#include "engine/compiler/graph/operator_graph.hpp"

#include <algorithm>

#include "engine/model/formula/operations.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;
using Family = OperatorTraits::Family;
using OfUniform = OperatorTraits::OfUniform;
using Parity = OperatorTraits::Parity;
constexpr unsigned all_axes = 7;

}  // namespace

OperatorGraph::OperatorGraph(const Grid& grid, bool masked, int order, const std::vector<std::string>& fields,
                             const std::vector<std::string>& parameters)
    : grid_(grid), masked_(masked), order_(order), fields_(static_cast<int>(fields.size())) {
    for (int i = 0; i < fields_; ++i) declare({Kind::field, fields[i], i});
    for (const std::string& name : parameters) declare_value(name, 0);
    const auto uniform = [&](const std::string& name, double value = 0) {
        return declare_value(name, value).node().symbol;
    };
    controls.step = uniform("Δt");
    controls.per_volume = uniform("ΔV⁻¹", static_cast<double>(grid.cells()) / grid.volume());
    controls.noise_scale = uniform("", 1);
    controls.volume = uniform("V", grid.volume());
    controls.approach = uniform("λ");
    controls.penalty = uniform("penalty");
    for (int i = 0; i < fields_; ++i) {
        declare({Kind::direction, "δ" + fields[i], i});
        controls.damping.push_back(uniform("S"));
        controls.curvature.push_back(uniform("f″"));
        controls.shift.push_back(uniform("shift"));
        controls.conserved.push_back(uniform("conserved"));
    }
    declare({Kind::wavenumber_squared, "k^2"});
    declare({Kind::per_cut_cell, "volume⁻¹"});
    for (int axis = 0; axis < 3; ++axis) {
        const std::string name(1, "xyz"[axis]);
        spacing_.at(axis) = uniform("Δ" + name, grid.spacing(axis));
        per_spacing_.at(axis) = uniform("Δ" + name + "⁻¹", 1 / grid.spacing(axis));
        first_coordinate_.at(axis) = uniform(name + "₀", grid.coordinate(axis, 0));
        declare({Kind::index, "i" + name, axis});
        declare({Kind::wavenumber, "k" + name, axis});
        declare({Kind::nyquist, "nyquist_" + name, axis});
        for (const int side : {2 * axis, 2 * axis + 1}) {
            declare({Kind::open, "open", side});
            declare({Kind::reach, "reach", side});
            declare({Kind::area, "area", side});
            declare({Kind::cut_face, "face", side});
        }
    }
}

unsigned OperatorGraph::walls() const {
    unsigned bits = 0;
    for (int axis = 0; axis < grid_.axes; ++axis) bits |= (masked_ || grid_.wall.at(axis) ? 1U : 0U) << axis;
    return bits;
}

Expression OperatorGraph::declare(Symbol symbol) {
    symbols_.push_back(std::move(symbol));
    values.push_back(0);
    return Graph::symbol(static_cast<int>(symbols_.size()) - 1);
}

Expression OperatorGraph::declare_value(const std::string& name, double value) {
    const Expression declared = declare({Kind::uniform, name});
    values.back() = value;
    return declared;
}

const Symbol* OperatorGraph::symbol_at(Expression node) const {
    return node.node().op == Op::symbol ? &symbols_[node.node().symbol] : nullptr;
}

bool OperatorGraph::is(Expression node, Kind kind) const {
    return symbol_at(node) != nullptr && symbol_at(node)->kind == kind;
}

Expression OperatorGraph::find(Kind kind, int index) {
    const auto found = std::ranges::find_if(
        symbols_, [&](const Symbol& each) { return each.kind == kind && each.index == index; });
    return symbol(static_cast<int>(found - symbols_.begin()));
}

Expression OperatorGraph::coordinate(int axis) {
    if (axis >= grid_.axes) return constant(0);
    return symbol(first_coordinate_.at(axis)) + spacing(axis) * find(Kind::index, axis);
}

Expression OperatorGraph::open(int side) {
    return (walls() >> side / 2 & 1) != 0 ? find(Kind::open, side) : constant(1);
}

Expression OperatorGraph::reach(int side) {
    return masked_ ? find(Kind::reach, side) : 0.5 + 0.5 * open(side);
}

Expression OperatorGraph::area(int side) {
    return masked_ ? find(Kind::area, side) : 1 - open(side);
}

Expression OperatorGraph::radial_face(int side) {
    if (side >= 2 || !grid_.is_radial()) return radial_cell();
    const double unit = grid_.spacing(0) / grid_.outer_radius();
    const Expression radius = grid_.origin[0] / grid_.outer_radius() + unit * (side + find(Kind::index, 0));
    return radius.with(Op::power, grid_.radial_power);
}

Expression OperatorGraph::radial_cell() {
    if (!grid_.is_radial()) return constant(1);
    const double unit = grid_.spacing(0) / grid_.outer_radius();
    const Expression radius = grid_.origin[0] / grid_.outer_radius() + unit * (0.5 + find(Kind::index, 0));
    return grid_.radial_power == 2 ? unit * unit / 12 + radius * radius : radius;
}

bool is_state_symbol(Expression node) {
    const Symbol* symbol = graph_of(node).symbol_at(node);
    constexpr std::array kinds{Kind::field, Kind::direction, Kind::trial, Kind::solution, Kind::label};
    return symbol != nullptr && std::ranges::count(kinds, symbol->kind) > 0;
}

Expression OperatorGraph::make(Operator kind, Expression a, int detail, Expression b) {
    const auto node = [&] {
        return intern(
            {Op::nonlocal, a.number, b.number, static_cast<int>(kind), static_cast<double>(detail)});
    };
    if (kind == Operator::pair) return a.equals(0) && b.equals(0) ? a : node();
    if (kind == Operator::solve) return a.equals(0) || a.a().equals(0) ? constant(0) : node();
    if (kind == Operator::held && is_uniform(a)) return a;
    const OperatorTraits& traits = spinodal::traits_of(kind);
    const bool is_flux = traits.parity == Parity::even_along_axis;
    if (a.equals(0) || (traits.family == Family::derivative && detail >= grid_.axes)) return constant(0);
    if (!depends(a, on_cell)) {
        // Even a uniform flux piles up against a wall.
        if (traits.of_uniform == OfUniform::zero && !(is_flux && (walls() >> detail & 1) != 0))
            return constant(0);
        if (traits.of_uniform == OfUniform::itself) return a;
    }
    if (traits.family != Family::other) {
        if (a.node().op == Op::negate) return -make(kind, a.a(), detail, b);
        if (const Scaled scaled(a); scaled.factor) return scaled.factor * make(kind, scaled.rest, detail, b);
    }
    // Without a Nyquist plane, the two kinds of derivative are the same.
    const bool is_full = kind == Operator::full_gradient || kind == Operator::full_divergence;
    if (is_full && ((walls() >> detail & 1) != 0 || grid_.size.at(detail) % 2 == 1))
        kind = is_flux ? Operator::divergence : Operator::gradient;
    return node();
}

Expression OperatorGraph::list(const std::vector<Expression>& items) {
    Expression rest = constant(0);
    for (std::size_t left = items.size(); left > 0; --left)
        rest = make(Operator::pair, items[left - 1], 0, rest);
    return rest;
}

std::vector<Expression> items_of(Expression list, std::size_t count) {
    std::vector<Expression> items(count, list.graph->constant(0));
    for (std::size_t i = 0; i < count && !list.equals(0); ++i, list = list.b()) items[i] = list.a();
    return items;
}

std::vector<Expression> OperatorGraph::solve(const std::vector<Expression>& right,
                                             const std::vector<Expression>& products,
                                             const std::vector<Expression>& preconditioned) {
    return parts_of_solve(right, products, list(preconditioned));
}

std::vector<Expression> OperatorGraph::solve_by_multigrid(const std::vector<Expression>& right,
                                                          const std::vector<Expression>& products,
                                                          const std::vector<MultigridBlock>& blocks) {
    std::vector<Expression> items;
    for (const MultigridBlock& block : blocks)
        items.insert(items.end(), {block.product, block.added ? block.added : constant(0)});
    return parts_of_solve(right, products,
                          make(Operator::multigrid, list(items), static_cast<int>(problems.size()) - 1));
}

std::vector<Expression> OperatorGraph::parts_of_solve(const std::vector<Expression>& right,
                                                      const std::vector<Expression>& products,
                                                      Expression preconditioner) {
    const Expression sides = make(Operator::pair, list(right), 0, list(products));
    const Expression solved =
        make(Operator::solve, sides, static_cast<int>(problems.size()) - 1, preconditioner);
    std::vector<Expression> parts(right.size());
    for (int i = 0; Expression & part : parts) part = make(Operator::part, solved, i++);
    return parts;
}

Expression OperatorGraph::rebuilt(Expression node, Expression a, Expression b) {
    if (!a || (a == node.a() && b == node.b())) return node;
    return is_operator(node) ? make(kind_of(node), a, detail_of(node), b) : a.with(node.node().op, b);
}

OperatorGraph::Facts OperatorGraph::facts(Expression asked) const {
    while (std::ssize(facts_) <= asked.number) {
        const Node& next = node(static_cast<int>(facts_.size()));
        facts_.push_back(next.op == Op::constant   ? Facts{}
                         : next.op == Op::symbol   ? facts_of_symbol(symbols_[next.symbol])
                         : next.op == Op::nonlocal ? facts_of_operator(next)
                                                   : facts_of_operation(next));
    }
    return facts_[asked.number];
}

OperatorGraph::Facts OperatorGraph::facts_of_symbol(const Symbol& symbol) const {
    switch (symbol.kind) {
    case Kind::field: return {on_fields | on_cell};
    case Kind::direction: return {on_direction | on_cell};
    case Kind::index:
    case Kind::open:
    case Kind::reach:
    case Kind::area:
    case Kind::cut_face:
    case Kind::per_cut_cell:
    case Kind::map:
    case Kind::label: return {on_place | on_cell};
    case Kind::wavenumber:
    case Kind::wavenumber_squared:
    case Kind::nyquist: return {on_waves};
    case Kind::thermal:
    case Kind::white: return {on_noise | on_cell, all_axes};
    case Kind::trial: return {on_trial | on_cell, symbol.odd, symbol.odd};
    case Kind::solution: return {on_fields | on_cell, symbol.odd, symbol.odd};
    case Kind::uniform: break;
    }
    return {};
}

OperatorGraph::Facts OperatorGraph::facts_of_operator(const Node& node) const {
    const Facts& a = facts_[node.a];
    const auto kind = static_cast<Operator>(node.symbol);
    const auto detail = static_cast<unsigned>(node.value);
    Facts found{a.dependence | on_cell | on_operators, a.not_even, a.odd};
    const OperatorTraits& traits = spinodal::traits_of(kind);
    if (traits.family == Family::reduction) return {(a.dependence | on_means) & ~(on_cell | on_operators)};
    if (kind == Operator::held)
        return {(a.dependence | on_held) & ~on_operators, detail & all_axes, detail & all_axes};
    if (kind == Operator::pair) return {found.dependence | facts_[node.b].dependence};
    if (kind == Operator::solve) return {found.dependence & ~on_trial};
    switch (traits.parity) {
    case Parity::odd_along_axis:
        found.not_even |= 1U << detail;
        found.odd |= 1U << detail;
        break;
    case Parity::even_along_axis:
        found.not_even &= ~(1U << detail);
        found.odd &= ~(1U << detail);
        break;
    case Parity::in_detail: found.not_even = found.odd = (a.odd & ~walls()) | detail; break;
    case Parity::kept: break;
    }
    return found;
}

OperatorGraph::Facts OperatorGraph::facts_of_operation(const Node& node) const {
    const Facts a = facts_[node.a];
    const Facts b = node.b < 0 ? Facts{} : facts_[node.b];

    Facts found{a.dependence | b.dependence, a.not_even | b.not_even};
    switch (node.op) {
    case Op::add:
    case Op::subtract: found.odd = a.odd & b.odd; break;
    case Op::multiply:
    case Op::guarded_multiply:

    case Op::divide:
    case Op::guarded_divide: {
        const unsigned mixed = (a.not_even & ~a.odd) | (b.not_even & ~b.odd);
        found.odd = (a.odd ^ b.odd) & ~mixed;
        found.not_even = found.odd | mixed;

        break;
    }
    case Op::when: found.odd = b.odd & ~a.not_even; break;
    case Op::frozen: found.odd = a.odd; break;
    default:
        if (operation(node.op).symmetry == Symmetry::odd) found.odd = a.odd;
        if (operation(node.op).symmetry == Symmetry::even) found.not_even &= ~a.odd;
    }
    return found;
}

}  // namespace spinodal
