#include "engine/model/physics/operators.hpp"

#include <algorithm>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/formula/differentiation.hpp"
#include "engine/support/error.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

Value gradient(Walls& walls, const Arguments& arguments) {
    const Expression a = arguments.number(0);
    return {walls.derivative(a, 0), walls.derivative(a, 1), walls.derivative(a, 2)};
}

Value divergence(Walls& walls, const Arguments& arguments) {
    const std::vector<Expression>& w = arguments.vector(0);
    return walls.divergence({w[0], w[1], w[2]});
}

Value laplacian(Walls& walls, const Arguments& arguments) {
    const Value& a = arguments.values[0];
    Value result = a.each([&](Expression part) { return walls.laplacian(part); });
    // The direction of a radius turns from place to place.
    if (a.is_vector())
        result.parts[0] = result.parts[0] - spreading(a.parts[0], 0) / graph_of(a.parts[0]).coordinate(0);
    return result;
}

Value curl(Walls& walls, const Arguments& arguments) {
    const Expression first = arguments.values[0].parts[0];
    const bool is_flat = graph_of(first).grid().axes < 3;
    if (is_flat && !arguments.values[0].is_vector())
        return {walls.derivative(first, 1), -walls.derivative(first, 0) - spreading(first, 0),
                first.graph->constant(0)};
    const std::vector<Expression>& w = arguments.vector(0);
    const auto turn = [&](int i, int j) { return walls.derivative(w[j], i) - walls.derivative(w[i], j); };
    return is_flat ? Value(turn(0, 1)) : Value(turn(1, 2), turn(2, 0), turn(0, 1));
}

/// The mean of g at a mode and at its conjugate, so that a real field stays real.
Expression made_even(Expression g) {
    OperatorGraph& graph = graph_of(g);
    const Expression opposite = substituted(g, [&](Expression node) {
        if (!graph.is(node, Kind::wavenumber)) return Expression();
        const int axis = graph.symbol_at(node)->index;
        return graph.grid().wall.at(axis) ? node : node * (-1 + 2 * graph.find(Kind::nyquist, axis));
    });
    return opposite == g ? g : 0.5 * (g + opposite);
}

/// The terms of a sum, gathered by the series that suits them between walls.
std::vector<Expression> by_series(Expression sum) {
    OperatorGraph& graph = graph_of(sum);
    if (graph.walls() == 0) return {sum};
    std::map<unsigned, Expression> series;
    for (const auto& [part, factor] : linear_parts(sum, on_operators)) {
        Expression& own = series.try_emplace(graph.odd_axes(part), graph.constant(0)).first->second;
        own = own + factor * part;
    }
    if (series.size() < 2) return {sum};
    std::vector<Expression> parts;
    std::ranges::transform(series, std::back_inserter(parts), [](const auto& each) { return each.second; });
    return parts;
}

Value filter(const Arguments& arguments) {
    const Expression g = arguments.number(1);
    OperatorGraph& graph = graph_of(g);
    if (graph.depends(g, on_cell | on_means))
        throw InputError(
            "the second value of filter() may use only k, kx, ky, kz, the parameters and the time");
    if (graph.is_masked() || graph.grid().is_radial())
        throw InputError(
            "filter() works on the modes of the whole box, which grid.mask, grid.surface and "
            "grid.coordinates do not leave");
    return arguments.values[0].each([&](Expression a) {
        Expression sum = graph.constant(0);
        for (const Expression part : by_series(a))
            sum = sum + graph.filter(part, made_even(g).with(Op::finite));
        return sum;
    });
}

/// Of a number, or of each component of a vector.
Function on_each(const std::function<Expression(Expression)>& change) {
    return {1, 1, [=](const Arguments& arguments) { return arguments.values[0].each(change); }};
}

}  // namespace

void add_operators(Language& language, OperatorGraph& graph, Walls& walls) {
    std::map<std::string, Function>& functions = language.functions;
    Names waves{{"k", graph.find(Kind::wavenumber_squared).with(Op::sqrt)}};
    for (int axis = 0; axis < 3; ++axis) {
        functions[{'d', "xyz"[axis]}] =
            on_each([&walls, axis](Expression a) { return walls.derivative(a, axis); });
        waves[{'k', "xyz"[axis]}] =
            axis < graph.grid().axes ? graph.find(Kind::wavenumber, axis) : graph.constant(0);
    }
    functions["grad"] = {1, 1, std::bind_front(gradient, std::ref(walls))};
    functions["div"] = {1, 1, std::bind_front(divergence, std::ref(walls))};
    functions["curl"] = {1, 1, std::bind_front(curl, std::ref(walls))};
    functions["lap"] = {1, 1, std::bind_front(laplacian, std::ref(walls))};
    functions["mean"] = on_each([&](Expression a) { return graph.make(Operator::mean, a); });
    functions["integral"] = on_each(
        [&](Expression a) { return graph.symbol(graph.controls.volume) * graph.make(Operator::mean, a); });
    functions["maximum"] = on_each(maximum_of);
    functions["minimum"] = on_each([](Expression a) { return -maximum_of(-a); });
    functions["filter"] = {2, 2, filter, waves};
    functions["white"] = {0, 0, [&graph](const Arguments&) {
                              const auto calls =
                                  std::ranges::count(graph.symbols(), Kind::white, &Symbol::kind);
                              return graph.symbol(graph.controls.noise_scale) *
                                     graph.declare({Kind::white, "white()", static_cast<int>(calls)});
                          }};
}

Expression maximum_of(Expression a) {
    OperatorGraph& graph = graph_of(a);
    if (!graph.depends(a, on_cell)) return a;
    // A reduction finds the largest size. Where no value is above 0, the maximum is the one of the least
    // size.
    const Expression above = graph.make(Operator::largest, a.with(Op::max, 0)).with(Op::abs);
    const Expression nearest = 1 / graph.make(Operator::largest, 1 / a.with(Op::abs)).with(Op::abs);
    return above - (1 - above.with(Op::step)).with(Op::when, nearest);
}

}  // namespace spinodal
