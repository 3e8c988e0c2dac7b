#include "engine/compiler/graph/conservation.hpp"

#include "engine/compiler/graph/calculus.hpp"

namespace spinodal {
namespace {

bool has_no_mean(Expression part) {
    if (is_operator(part, Operator::laplacian)) return detail_of(part) == 0;
    if (!is_derivative(part)) return false;
    const bool is_flux = kind_of(part) == Operator::divergence || kind_of(part) == Operator::full_divergence;
    return is_flux || (graph_of(part).walls() >> detail_of(part) & 1) == 0;
}

/// Writes the mean of an expression as a sum of factors times the means of other expressions.
void gather_means(Expression root, Expression weight, std::map<Expression, Expression>& factors,
                  bool& is_global) {
    for (const auto& [part, own] : linear_parts(root, on_anything, on_anything)) {
        const Expression factor = weight * own;
        if (has_no_mean(part) || factor.equals(0)) continue;
        if (is_operator(part, Operator::mean)) {
            is_global = true;
            gather_means(part.a(), factor, factors, is_global);
        } else if (is_operator(part, Operator::filter) && detail_of(part) == 0) {
            gather_means(part.a(), factor * at_zero_wavenumber(part.b()), factors, is_global);
        } else {
            factors[part] = factors.contains(part) ? factors[part] + factor : factor;
        }
    }
}

}  // namespace

Conservation conservation_of(Expression rate) {
    Conservation found;
    std::map<Expression, Expression> factors;
    gather_means(rate, rate.graph->constant(1), factors, found.is_global);
    for (const auto& [part, factor] : factors) {
        if (!factor.equals(0)) found.leaks.push_back(rate.graph->extract(factor));
    }
    return found;
}

}  // namespace spinodal
