#include "engine/compiler/lowering/multiplier.hpp"

#include <algorithm>

#include "engine/compiler/graph/calculus.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

bool is_flux(Expression node) {
    return kind_of(node) == Operator::divergence || kind_of(node) == Operator::full_divergence;
}

}  // namespace

Multiplier Multiplier::then(Expression node, unsigned walls) const {
    Multiplier next = *this;
    const int axis = detail_of(node);
    if (kind_of(node) == Operator::laplacian) {
        ++next.laplacians;
    } else if (kind_of(node) == Operator::filter) {
        next.filters.insert(std::ranges::upper_bound(next.filters, node.b()), node.b());
    } else if ((kind_of(node) == Operator::gradient || kind_of(node) == Operator::divergence) &&
               (walls >> axis & 1) == 0) {
        next.pairs.at(axis) += single.at(axis);
        next.single.at(axis) ^= 1;
    } else {
        next.excess.at(axis) += is_flux(node) ? -1 : 1;
        next.pairs.at(axis) += std::abs(next.excess.at(axis)) < std::abs(excess.at(axis)) ? 1 : 0;
    }
    return next;
}

unsigned Multiplier::odd_axes() const {
    unsigned bits = 0;
    for (int axis = 0; axis < 3; ++axis)
        bits |= static_cast<unsigned>((single.at(axis) + excess.at(axis)) & 1) << axis;
    return bits;
}

int Multiplier::order() const {
    int count = 2 * (laplacians + static_cast<int>(filters.size()));
    for (int axis = 0; axis < 3; ++axis)
        count += 2 * pairs.at(axis) + single.at(axis) + std::abs(excess.at(axis));
    return count;
}

Complex Multiplier::value(OperatorGraph& graph, unsigned walls) const {
    const Expression zero = graph.constant(0);
    Complex product{(-graph.find(Kind::wavenumber_squared)).with(Op::power, laplacians), zero};
    for (const Expression filter : filters) product.re = product.re * filter;
    for (int axis = 0; axis < graph.grid().axes; ++axis) {
        const Expression k = graph.find(Kind::wavenumber, axis);
        const Expression on_plane = k * graph.find(Kind::nyquist, axis);
        product = product * Complex{(-(k * k)).with(Op::power, pairs.at(axis)), zero};
        if (single.at(axis) != 0) product = product * Complex{zero, k - on_plane};
        // Between walls, the slope of cos kx is −k sin kx, and that of sin kx is k cos kx.
        const double sign = excess.at(axis) > 0 ? 1 : -1;
        const Complex each =
            (walls >> axis & 1) != 0 ? Complex{-sign * k, zero} : Complex{sign * on_plane, k - on_plane};
        for (int i = 0; i < std::abs(excess.at(axis)); ++i) product = product * each;
    }
    return product;
}

std::optional<unsigned> given_series(Expression node) {
    if (node.equals(1)) return 0;
    const OperatorGraph& graph = graph_of(node);
    return graph.is_spectral() && is_state_symbol(node) ? std::optional(graph.symbol_at(node)->odd)
                                                        : std::nullopt;
}

void SpectralSum::add(const SpectralTerm& term, Expression factor) {
    const auto [entry, is_new] = terms_.try_emplace(term, factor);
    if (!is_new) entry->second = entry->second + factor;
    if (entry->second.equals(0)) terms_.erase(entry);
}

void SpectralSum::add(const SpectralSum& other, Expression factor) {
    for (const auto& [term, own] : other.terms_) add(term, factor * own);
}

SpectralSum SpectralSum::then(Expression node, unsigned walls) const {
    SpectralSum next;
    for (const auto& [term, factor] : terms_) {
        if (term.source.equals(1) && term.odd == 0 && kind_of(node) != Operator::filter) continue;
        next.add({term.source, term.odd, term.multiplier.then(node, walls)}, factor);
    }
    return next;
}

void SpectralSum::gather_laplacians() {
    for (auto entry = terms_.begin(); entry != terms_.end();) {
        const auto [first, factor] = *entry++;
        if (first.multiplier.pairs[0] == 0) continue;
        SpectralTerm joined = first;
        --joined.multiplier.pairs[0];
        std::vector<SpectralTerm> parts(graph_of(factor).grid().axes, joined);
        for (std::size_t axis = 0; axis < parts.size(); ++axis) ++parts[axis].multiplier.pairs.at(axis);
        const Expression wanted = factor;
        if (!std::ranges::all_of(parts, [&](const SpectralTerm& part) {
                return terms_.contains(part) && terms_[part] == wanted;
            }))
            continue;
        for (const SpectralTerm& part : parts) terms_.erase(part);
        ++joined.multiplier.laplacians;
        add(joined, factor);
        entry = terms_.begin();
    }
}

SpectralSum SpectralExpansion::operator()(Expression root, unsigned cared, unsigned odd) {
    const auto fits = [&](const auto& entry) {
        return ((entry.first.odd ^ entry.first.multiplier.odd_axes()) & cared) == (odd & cared);
    };
    SpectralSum sum;
    Expression rest = graph_.constant(0);
    for (const auto& [part, factor] : linear_parts(root, on_operators)) {
        if (is_multiplier(part) && std::ranges::all_of(of_operator(part, odd).terms(), fits)) {
            sum.add(of_operator(part, odd), factor);
        } else {
            rest = rest + factor * part;
        }
    }
    add_pointwise(sum, rest, cared, odd, folds_ || sum.terms().empty());
    sum.gather_laplacians();
    return sum;
}

const SpectralSum& SpectralExpansion::of_operator(Expression node, unsigned wanted) {
    const unsigned walls = graph_.walls();
    const unsigned cared = is_derivative(node) ? walls & 1U << detail_of(node) : walls;
    const unsigned odd = !is_derivative(node) ? detail_of(node)
                         : is_flux(node)      ? wanted | cared
                                              : wanted & ~cared;
    if (known_.contains({node, odd})) return known_[{node, odd}];
    return known_[{node, odd}] = (*this)(node.a(), cared, odd).then(node, walls);
}

void SpectralExpansion::add_pointwise(SpectralSum& sum, Expression rest, unsigned cared, unsigned odd,
                                      bool folds) {
    std::map<Expression, Expression> parts = linear_parts(rest, on_anything);
    const auto has_spectrum = [&](const auto& part) {
        const std::optional<unsigned> series = given_series(part.first);
        return series && (*series & cared) == (odd & cared);
    };
    const bool stays_whole = !folds || (!folds_ && !std::ranges::all_of(parts, has_spectrum));
    if (stays_whole && !parts.empty()) return sum.add({rest, odd}, graph_.constant(1));

    rest = graph_.constant(0);
    for (const auto& part : parts) {
        if (has_spectrum(part)) sum.add({part.first, *given_series(part.first)}, part.second);
    }
    std::erase_if(parts, has_spectrum);
    for (const auto& [part, factor] : parts) rest = rest + factor * part;
    // A lone part leaves its factor outside, so that its multiples share one transform.
    if (parts.size() == 1) sum.add({parts.begin()->first, odd}, parts.begin()->second);
    if (parts.size() > 1) sum.add({rest, odd}, graph_.constant(1));
}

}  // namespace spinodal
