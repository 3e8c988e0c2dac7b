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
      largest_(space.pipeline(), program_, "largest_cell", space.pipeline().fields() * space.grid().cells()) {
}

void StateAlgebra::make_real(Buffer& state) {
    if (!space_.is_masked()) make_real_.bind(state).run_items(space_.entries_each());
}

void StateAlgebra::combine(Buffer& sum, const std::vector<Term>& terms) {
    Real4 weights{};
    for (std::size_t i = 0; i < terms.size(); ++i) weights.at(i) = terms[i].weight;
    const auto state = [&](std::size_t i) -> const Buffer& {
        return i < terms.size() ? terms[i].state : sum;
    };
    combine_.bind(sum, weights, state(0), state(1), state(2), state(3)).run_items(entries_);
}

StateAlgebra::Products StateAlgebra::products(const Buffer& a, const Buffer& b, const Buffer& c) {
    const std::vector<double> sums = products_(a, b, c).read();
    return {sums[0], sums[1], sums[2], sums[3]};
}

double StateAlgebra::largest(const Buffer& fields) {
    return largest_(fields).read()[Reduction::first_maximum];
}

}  // namespace spinodal
