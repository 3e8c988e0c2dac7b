#include "engine/solver/problem/state_algebra.hpp"

namespace spinodal {
namespace {

/// Turns the totals of total_sizes() on a rank with that share of the domain into those of all ranks, with
/// the means as references.
std::vector<std::vector<double>> about_common_means(std::vector<std::vector<double>> totals, double share,
                                                    const Communicator& ranks) {
    constexpr std::size_t parts = Reduction::first_maximum;
    const std::size_t fields = totals.size() / 2;
    const auto square = [&](std::size_t i) -> double& { return totals[i / parts][i % parts]; };
    const auto offset = [&](std::size_t i) -> double& { return totals[fields + i / parts][i % parts]; };
    const auto reference = [&](std::size_t i) -> double& {
        return totals[fields + i / parts][parts + i % parts];
    };
    std::vector<double> means(fields * parts);
    for (std::size_t i = 0; i < means.size(); ++i) means[i] = share * reference(i) + offset(i);
    means = ranks.summed(means);
    std::vector<double> squares(means.size());
    for (std::size_t i = 0; i < means.size(); ++i) {
        const double shift = reference(i) - means[i];
        squares[i] = square(i) + shift * (2 * offset(i) + share * shift);
    }
    squares = ranks.summed(squares);
    for (std::size_t i = 0; i < means.size(); ++i)
        std::tie(square(i), offset(i), reference(i)) = std::tuple(squares[i], 0.0, means[i]);
    return totals;
}

}  // namespace

StateAlgebra::StateAlgebra(const Space& space, std::size_t components)
    : space_(space),
      components_(components > 0 ? components : space.pipeline().fields()),
      entries_(components_ * space.entries_each()),

      shares_(Reduction::groups_for(entries_) / components_ + 1),
      program_(space.pipeline().build("kernels/solver/state_algebra.cl",
                                      macros({{"FIELDS", components_}}) + space.macros())),
      combine_(space.pipeline().kernel(program_, "combine")),
      make_real_(space.pipeline().kernel(program_, "make_real")),
      products_(space.pipeline(), program_, "total_products", entries_),
      drop_(space.pipeline().kernel(program_, "drop_small_modes")),
      sizes_(space.pipeline().kernel(program_, "total_sizes")),
      ranges_(space.pipeline().kernel(program_, "total_ranges")),
      groups_(space.pipeline().make_buffer(2 * components_ * shares_ * Reduction::result_size)),
      weights_(space.pipeline().make_buffer(components_)),
      thresholds_(space.pipeline().make_buffer(components_)) {
    weights_.fill(1, 0, components_);
}

void StateAlgebra::join_parts_of(const EquationSystem& system) {
    const OperatorGraph::Slots slots = system.graph.sparse;
    joined_ = {{system.first_velocity(), components_}, {slots.first, slots.first + slots.count}};
}

void StateAlgebra::make_real(Buffer& state) {
    if (space_.is_spectral()) make_real_.bind(state).run_items(space_.entries_each());
}

void StateAlgebra::drop_round_off(Buffer& state, std::span<const FieldSizes> sizes) {
    if (!space_.is_spectral()) return;
    const double share = 16 * epsilon(space_.pipeline().precision()) / std::sqrt(space_.domain_cells());
    std::vector<double> thresholds;
    for (const FieldSizes& field : sizes)
        thresholds.push_back(share * std::min(field.value.deviation, field.change.deviation * 10));
    thresholds_.write(thresholds);
    drop_.bind(state, thresholds_).run_items(entries_);
}

void StateAlgebra::combine(const std::vector<Sum>& sums) {
    constexpr std::size_t most_terms = 6;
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
              sums.back().state, *states[0], *states[1], *states[2], *states[3], *states[4], *states[5])
        .run_items(entries_);
}

StateAlgebra::Products StateAlgebra::products(const Buffer& a, const Buffer& b, const Buffer& c) {
    const std::vector<double> sums = products_(a, b, c, weights_, space_.mesh());
    return {sums[0], sums[1], sums[2], sums[3]};
}

void StateAlgebra::start_totals(Kernel& kernel, std::size_t results) {
    kernel.run_groups(components_ * shares_, Reduction::group_size(space_.pipeline().context().device()));
    readback_.start(groups_, 0, results * components_ * shares_ * Reduction::result_size);
}

std::vector<std::vector<double>> StateAlgebra::totals_by_field(const Communicator& ranks) const {
    const std::size_t each = shares_ * Reduction::result_size;
    const std::vector<double> groups = readback_.finish();
    std::vector<std::vector<double>> totals;
    for (std::size_t start = 0; start < groups.size(); start += each)
        totals.push_back(Reduction::combined(std::span(groups).subspan(start, each), ranks));
    return totals;
}

void StateAlgebra::start_sizes(const Buffer& error, const Buffer& value, const Buffer& lag,
                               const Buffer& earlier) {
    start_totals(sizes_.bind(groups_, error, value, lag, earlier, space_.mesh()), 2);
}

std::vector<FieldSizes> StateAlgebra::finish_sizes() {
    constexpr std::array parts{&FieldSizes::error, &FieldSizes::value, &FieldSizes::lag, &FieldSizes::change};
    const Communicator& ranks = space_.pipeline().communicator();
    // The slabs of a spectrum share one reference, its mean. Those of stencils each have their own.
    const bool has_own_reference = !space_.is_spectral() && ranks.size() > 1;
    auto totals = totals_by_field(has_own_reference ? Communicator() : ranks);
    if (has_own_reference)
        totals = about_common_means(totals, space_.own_domain_cells() / space_.domain_cells(), ranks);
    std::vector<FieldSizes> found(components_);
    for (std::size_t part = 0; part < parts.size(); ++part) {
        for (std::size_t field = 0; field < components_; ++field) {
            const double square = totals[field][part];
            const double offset = totals[components_ + field][part];
            const double reference = totals[components_ + field][Reduction::first_maximum + part];
            const Spread own{reference + offset, std::sqrt(std::abs(square - offset * offset))};
            found[field].*parts.at(part) = own;
        }
        for (const auto& [first, end] : joined_) {
            Spread whole;
            for (std::size_t field = first; field < end; ++field) {
                const Spread own = found[field].*parts.at(part);
                whole = {std::hypot(whole.mean, own.mean), std::hypot(whole.deviation, own.deviation)};
            }
            for (std::size_t field = first; field < end; ++field) found[field].*parts.at(part) = whole;
        }
    }
    return found;
}

std::vector<Range> StateAlgebra::ranges(const Buffer& fields) {
    start_totals(ranges_.bind(groups_, fields), 1);
    std::vector<Range> found;
    for (const std::vector<double>& totals : totals_by_field(space_.pipeline().communicator()))
        found.push_back({-totals[Reduction::first_maximum], totals[Reduction::first_maximum + 1]});
    return found;
}

void StateAlgebra::weigh(const Buffer& state, const Buffer& change, const Buffer& other_change) {
    if (components_ == 1) return;
    const Precision precision = space_.pipeline().precision();
    std::vector<double> weights;
    for (const FieldSizes& field : sizes(change, state, other_change, state)) {
        const double scale = field.value.deviation + field.error.rms() + field.lag.rms() +
                             1e3 * epsilon(precision) * field.value.rms();
        weights.push_back(scale > negligible(precision) ? 1 / scale : 0);
    }
    weights_.write(weights);
}

}  // namespace spinodal
