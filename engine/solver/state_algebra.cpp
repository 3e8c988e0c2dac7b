#include "engine/solver/state_algebra.hpp"

namespace spinodal {

StateAlgebra::StateAlgebra(const Space& space, std::size_t components)
    : space_(space),
      components_(components > 0 ? components : space.pipeline().fields()),
      entries_(components_ * space.entries_each()),
      program_(space.pipeline().build("kernels/solver/state_algebra.cl",
                                      macros({{"FIELDS", components_}}) + space.macros())),
      combine_(space.pipeline().kernel(program_, "combine")),
      make_real_(space.pipeline().kernel(program_, "make_real")),
      products_(space.pipeline(), program_, "total_products", entries_),
      largest_(space.pipeline(), program_, "largest_cell",
               space.pipeline().fields() * space.pipeline().cells()) {}

void StateAlgebra::make_real(Buffer& state) {
    if (!space_.is_masked()) make_real_.bind(state).run_items(space_.entries_each());
}

void StateAlgebra::combine(const std::vector<Sum>& sums) {
    constexpr std::size_t most_terms = 5;
    std::array<double, 3 * most_terms> weights{};
    std::vector<const Buffer*> states;
    for (std::size_t i = 0; i < sums.size(); ++i) {
        for (const Term& term : sums[i].terms) {
            const std::size_t place = std::ranges::find(states, &term.state) - states.begin();
            if (place == states.size()) states.push_back(&term.state);
            weights.at(i * most_terms + place) += term.weight;
        }
    }
    states.resize(most_terms, &sums[0].state);
    combine_
        .bind(static_cast<int>(sums.size()), weights, sums[0].state, sums[1 % sums.size()].state,
              sums.back().state, *states[0], *states[1], *states[2], *states[3], *states[4])
        .run_items(entries_);
}

StateAlgebra::Products StateAlgebra::products(const Buffer& a, const Buffer& b, const Buffer& c) {
    const std::vector<double> sums = products_(a, b, c);
    return {sums[0], sums[1], sums[2], sums[3]};
}

double StateAlgebra::largest(const Buffer& fields) {
    return largest_(fields)[Reduction::first_maximum];
}

}  // namespace spinodal
