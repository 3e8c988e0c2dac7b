#include "engine/compiler/lowering/symbol_matrix.hpp"

#include <algorithm>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/compiler/lowering/differences.hpp"
#include "engine/model/formula/differentiation.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

class Freezer {
public:
    Freezer(OperatorGraph& graph, const Freeze& freeze, unsigned walls, std::vector<int> fields)
        : graph_(graph), freeze_(freeze), walls_(walls), fields_(std::move(fields)) {}

    /// Its sources are the directions of those fields.
    SpectralSum operator()(Expression product) { return of_sum(product, graph_.constant(1)); }

private:
    /// `outer` is the product of the varying coefficients above it. Those of one term are frozen together,
    /// since they may cancel, as in div(r² grad(u))/r².
    SpectralSum of_sum(Expression product, Expression outer) {
        SpectralSum sum;
        for (const Expression atom : atoms_of(product)) {
            if (!graph_.depends(atom, on_direction)) continue;
            const Expression coefficient = partial_derivative(product, atom);
            const bool is_uniform = graph_.is_uniform(coefficient);
            sum.add(of_atom(atom, is_uniform ? outer : outer * coefficient),
                    is_uniform ? coefficient : graph_.constant(1));
        }
        sum.gather_laplacians();
        return sum;
    }

    const SpectralSum& of_atom(Expression atom, Expression outer) {
        const std::pair key(atom.number, outer.number);
        if (known_.contains(key)) return known_[key];
        SpectralSum sum;
        if (!is_operator(atom)) {
            if (std::ranges::count(fields_, graph_.symbol_at(atom)->index) > 0)
                sum.add({atom}, outer.equals(1) ? outer : freeze_(outer));
        } else if (is_multiplier(atom)) {
            sum = of_sum(atom.a(), outer).then(atom, walls_);
        } else if (kind_of(atom) == Operator::fixed_gradient || kind_of(atom) == Operator::open_divergence) {
            const Operator plain =
                kind_of(atom) == Operator::fixed_gradient ? Operator::gradient : Operator::divergence;
            sum = of_sum(atom.a(), outer).then(graph_.make(plain, graph_.field(0), axis_of(atom)), walls_);
        } else if (is_reduction(atom)) {
            sum.add(of_sum(atom.a(), outer), 1 - graph_.find(Kind::wavenumber_squared).with(Op::step));
        } else if (kind_of(atom) == Operator::held && (detail_of(atom) & has_symbol) != 0) {
            sum = of_sum(atom.a(), outer);
        }
        return known_[key] = sum;
    }

    OperatorGraph& graph_;
    const Freeze& freeze_;
    unsigned walls_;
    std::vector<int> fields_;
    std::map<std::pair<int, int>, SpectralSum> known_;
};

SymbolMatrix symbol(const std::vector<Expression>& products, const std::vector<int>& fields,
                    const Freeze& freeze, bool whole) {
    OperatorGraph& graph = graph_of(products[0]);
    const unsigned walls = whole ? 0 : graph.walls();
    const Expression zero = graph.constant(0);
    Freezer frozen(graph, freeze, walls, fields);
    SymbolMatrix matrix;
    for (const Expression product : products) {
        std::vector<Complex> row(products.size(), {zero, zero});
        std::vector<int> orders(products.size(), -1);
        const SpectralSum sum = frozen(product);
        for (const auto& [term, factor] : sum.terms()) {
            const bool is_drift = term.multiplier.odd_axes() != 0;
            const auto meets_wall = [&, excess = term.multiplier.excess](int axis) {
                return (walls >> axis & 1) != 0 && excess.at(axis) != 0;
            };
            if (!whole && ((is_drift && graph.depends(factor, on_means)) ||
                           std::ranges::any_of(std::array{0, 1, 2}, meets_wall)))
                continue;
            const auto column =
                std::ranges::find(fields, graph.symbol_at(term.source)->index) - fields.begin();
            const Complex value = term.multiplier.value(graph, walls);
            row[column] = {row[column].re + factor * value.re, row[column].im + factor * value.im};
            orders[column] = std::max(orders[column], term.multiplier.order());
        }
        for (std::size_t column = 0; column < row.size() && !whole; ++column) {
            if (orders[column] < orders[matrix.size()]) row[column] = {zero, zero};
            if (!graph.is_spectral())
                row[column] = {stencil_symbol(row[column].re), stencil_symbol(row[column].im)};
        }
        matrix.push_back(row);
    }
    return matrix;
}

}  // namespace

SymbolMatrix whole_symbol(const std::vector<Expression>& products, const std::vector<int>& fields,
                          const Freeze& freeze) {
    return symbol(products, fields, freeze, true);
}

SymbolMatrix leading_symbol(const std::vector<Expression>& products, const std::vector<int>& fields,
                            const Freeze& freeze) {
    return symbol(products, fields, freeze, false);
}

}  // namespace spinodal
