#pragma once

#include <optional>

#include "engine/compiler/graph/operator_graph.hpp"

namespace spinodal {

struct Complex {
    Expression re;
    Expression im;
};

/// What a chain of derivatives, Laplacians and filters multiplies each mode by.
struct Multiplier {
    int laplacians = 0;
    /// Along each axis: pairs of derivatives, each −k²; a single plain one that is left; and the excess of
    /// gradients over divergences, of those that tell the two apart.
    std::array<int, 3> pairs{};
    std::array<int, 3> single{};
    std::array<int, 3> excess{};
    std::vector<Expression> filters;  ///< In order.

    /// With that operator too. `walls` has a bit for each axis where a series of cosines or sines is used.
    Multiplier then(Expression node, unsigned walls) const;
    /// The axes with an odd number of derivatives, as bits.
    unsigned odd_axes() const;
    /// It holds only Laplacians and filters.
    bool is_isotropic() const { return odd_axes() == 0 && pairs == std::array<int, 3>{} && excess == pairs; }
    /// The number of derivatives, where a filter counts as 2.
    int order() const;
    Complex value(OperatorGraph& graph, unsigned walls) const;

    auto operator<=>(const Multiplier&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// A multiplier times the spectrum of a source. That is one that is given, or any other pointwise expression,
/// which has to be transformed.
struct SpectralTerm {
    Expression source;
    unsigned odd = 0;  ///< The axes along which the source is a series of sines, as bits.
    Multiplier multiplier = {};

    auto operator<=>(const SpectralTerm&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// The series in which the spectrum of a node is at hand without a transform, as that of 1 is, and with
/// spectral derivatives that of a field.
std::optional<unsigned> given_series(Expression node);

/// A sum of such terms, each with a factor that is the same everywhere.
class SpectralSum {
public:
    const std::map<SpectralTerm, Expression>& terms() const { return terms_; }

    void add(const SpectralTerm& term, Expression factor);
    void add(const SpectralSum& other, Expression factor);
    /// That operator on it.
    SpectralSum then(Expression node, unsigned walls) const;
    /// Like second derivatives along all axes become a Laplacian.
    void gather_laplacians();

private:
    std::map<SpectralTerm, Expression> terms_;
};

/// Writes expressions as spectral sums, with as few sources to transform as it can.
class SpectralExpansion {
public:
    /// With `folds`, any source that is linear in the fields is taken apart, and needs no transform. Without,
    /// one that stands beside an operator stays whole, as f′ does in f′ − lap(c).
    SpectralExpansion(OperatorGraph& graph, bool folds) : graph_(graph), folds_(folds) {}

    /// Along the axes `cared`, all its terms are sines where `odd` says so, and else cosines. Along the
    /// others they are so where it costs nothing.
    SpectralSum operator()(Expression root, unsigned cared, unsigned odd);
    /// All cosines, as a state is.
    SpectralSum even(Expression root) { return (*this)(root, graph_.walls(), 0); }

private:
    const SpectralSum& of_operator(Expression node, unsigned wanted);
    void add_pointwise(SpectralSum& sum, Expression rest, unsigned cared, unsigned odd, bool folds);

    OperatorGraph& graph_;
    bool folds_;
    std::map<std::pair<Expression, unsigned>, SpectralSum> known_;
};

}  // namespace spinodal
