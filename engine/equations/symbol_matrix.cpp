#include "engine/equations/symbol_matrix.hpp"

#include <algorithm>

#include "engine/equations/calculus.hpp"
#include "engine/equations/finite_volumes.hpp"
#include "engine/formula/differentiation.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

class Freezer {
public:
    Freezer(OperatorGraph& graph, const Freeze& freeze, unsigned walls, std::vector<int> fields)
        : graph_(graph), freeze_(freeze), walls_(walls), fields_(std::move(fields)) {}

    /// Its sources are the directions of those fields.
    SpectralSum operator()(Expression product) {
        SpectralSum sum;
        for (const Expression atom : atoms_of(product)) {
            if (!graph_.depends(atom, on_direction) || of_atom(atom).terms().empty()) continue;
            const Expression coefficient = partial_derivative(product, atom);
            sum.add(of_atom(atom), graph_.is_uniform(coefficient) ? coefficient : freeze_(coefficient));
        }
        sum.gather_laplacians();
        return sum;
    }

private:
    const SpectralSum& of_atom(Expression atom) {
        if (known_.contains(atom)) return known_[atom];
        SpectralSum sum;
        if (!is_operator(atom)) {
            if (std::ranges::count(fields_, graph_.symbol_at(atom)->index) > 0)
                sum.add({atom}, graph_.constant(1));
        } else if (is_multiplier(atom)) {
            sum = (*this)(atom.a()).then(atom, walls_);
        } else if (kind_of(atom) == Operator::fixed_gradient || kind_of(atom) == Operator::open_divergence) {
            const Operator plain =
                kind_of(atom) == Operator::fixed_gradient ? Operator::gradient : Operator::divergence;
            sum = (*this)(atom.a()).then(graph_.make(plain, graph_.field(0), axis_of(atom)), walls_);
        } else if (is_reduction(atom)) {
            sum.add((*this)(atom.a()), 1 - graph_.find(Kind::wavenumber_squared).with(Op::step));
        } else if (kind_of(atom) == Operator::held && (detail_of(atom) & has_symbol) != 0) {
            sum = (*this)(atom.a());
        }
        return known_[atom] = sum;
    }

    OperatorGraph& graph_;
    const Freeze& freeze_;
    unsigned walls_;
    std::vector<int> fields_;
    std::map<Expression, SpectralSum> known_;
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
            if (graph.is_masked()) row[column].re = finite_volume_symbol(row[column].re);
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

bool drifts(Expression product, int field) {
    OperatorGraph& graph = graph_of(product);
    const Freeze freeze = [&](Expression coefficient) { return graph.make(Operator::typical, coefficient); };
    const SpectralSum sum = Freezer(graph, freeze, 0, {field})(product);
    bool has_odd = false;
    for (const auto& [term, factor] : sum.terms()) {
        const int order = term.multiplier.order();
        if (order % 2 == 0 && order > 2 && term.multiplier.filters.empty()) return false;
        has_odd |= order % 2 == 1;
    }
    return has_odd;
}

}  // namespace spinodal
