#include "engine/equations/schedule.hpp"

#include <algorithm>
#include <utility>

#include "engine/equations/calculus.hpp"
#include "engine/equations/memory_plan.hpp"
#include "engine/formula/differentiation.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;
using Step = Schedule::Step;
using Transform = Schedule::Transform;

bool is_state_symbol(Expression node) {
    return graph_of(node).is(node, Kind::field) || graph_of(node).is(node, Kind::direction);
}

/// Replaces all that is linear and spectral by loads of spectra.
class SpectralLowering {
public:
    SpectralLowering(OperatorGraph& graph, std::vector<Schedule::Spectrum>& spectra)
        : graph_(graph), spectra_(spectra), expansion_(graph, true) {}

    Expression at_points(Expression root) {
        if (graph_.is_masked()) return root;
        const auto is_loaded = [&](Expression node) {
            return is_multiplier(node) || is_state_symbol(node) || has_several_operators(node);
        };
        return rewrite(
            root,
            [&](Expression node, Expression a, Expression b) {
                return !is_loaded(node) ? graph_.rebuilt(node, a, b)
                       : is_atom(node)  ? loads(node)
                                        : of_sum(node);
            },
            is_loaded);
    }

    int as_state(Expression root) { return add_spectrum(expansion_.even(root), 0); }

private:
    bool has_several_operators(Expression node) const {
        const bool is_sum = node.node().op == Op::add || node.node().op == Op::subtract;
        const auto is_operator_part = [](const auto& part) { return is_multiplier(part.first); };
        return is_sum && graph_.depends(node, on_operators) &&
               std::ranges::count_if(linear_parts(node, on_operators), is_operator_part) > 1;
    }

    /// Its operators share a load.
    Expression of_sum(Expression node) {
        Expression operators = graph_.constant(0);
        Expression rest = graph_.constant(0);
        for (const auto& [part, factor] : linear_parts(node, on_operators)) {
            Expression& own = is_multiplier(part) ? operators : rest;
            own = own + factor * part;
        }
        const Expression loaded = loads(operators);
        return loaded + at_points(rest);
    }

    /// One for each series that its terms have.
    Expression loads(Expression node) {
        if (loaded_.contains(node)) return loaded_[node];
        std::map<unsigned, SpectralSum> series;
        const SpectralSum whole = expansion_(node, 0, 0);
        for (const auto& [term, factor] : whole.terms())
            series[(term.odd ^ term.multiplier.odd_axes()) & graph_.walls()].add(term, factor);
        Expression sum = graph_.constant(0);
        for (const auto& [odd, part] : series)
            sum = sum + graph_.make(Operator::load, node, add_spectrum(part, odd));
        return loaded_[node] = sum;
    }

    int add_spectrum(const SpectralSum& sum, unsigned odd) {
        Schedule::Spectrum spectrum{{}, odd};
        const Expression zero = graph_.constant(0);
        for (const auto& [term, factor] : sum.terms()) {
            Transform source{term.source, term.odd};
            if (!is_given(source)) source.node = at_points(source.node);
            const Expression scale = at_points(factor);
            const Complex value = term.multiplier.value(graph_, graph_.walls());
            Complex& weight = spectrum.weights.try_emplace(source, Complex{zero, zero}).first->second;
            weight = {weight.re + scale * value.re, weight.im + scale * value.im};
        }
        spectra_.push_back(spectrum);
        return static_cast<int>(spectra_.size()) - 1;
    }

    OperatorGraph& graph_;
    std::vector<Schedule::Spectrum>& spectra_;
    SpectralExpansion expansion_;
    std::map<Expression, Expression> loaded_;
};

/// Sorts the work into levels, each of which needs only those before it. All is done as early as it can be,
/// except a load, which waits for its first user.
class Leveller {
public:
    Leveller(Schedule& schedule, std::size_t most_channels)
        : schedule_(schedule), most_channels_(most_channels) {}

    void ask_for_points(const std::vector<Expression>& results, int phase) {
        int last = 0;
        for (const Expression result : results) last = std::max(last, level_of(result, phase));
        for (const Expression result : results) provide(result, {phase, last});
        if (!results.empty()) levels_[{phase, last}].results = results;
    }

    void ask_for_spectra(const std::vector<int>& spectra, int phase) {
        for (const int spectrum : spectra) provide(schedule_.spectra[spectrum]);
        final_spectra_.at(phase) = spectra;
    }

    void ask_for_total(Expression node) { add(&Step::totals, node, node); }
    void ask_for_means(Expression figure) { provide(figure, {0, 0}); }

    void write_steps() {
        for (const auto& [load, place] : load_places_) levels_[place].loads.push_back(load);
        for (const int phase : {0, 1}) {
            for (const auto& [place, work] : levels_) {
                if (place.first == phase) write_level(work, phase);
            }
            if (!final_spectra_.at(phase).empty())
                schedule_.steps.push_back(
                    {.kind = Step::Kind::modes, .phase = phase, .spectra = final_spectra_.at(phase)});
        }
    }

private:
    using Place = std::pair<int, int>;  ///< A phase and a level.

    static int phase_of(Expression node) { return graph_of(node).depends(node, on_direction) ? 1 : 0; }

    /// The first level of that phase at which it can be worked out.
    int level_of(Expression root, int phase) {
        int level = 0;
        for (const Expression atom : atoms_of(root)) {
            if (is_operator(atom) && phase_of(atom) == phase)
                level = std::max(level, level_of_operator(atom));
        }
        return level;
    }

    int level_of_operator(Expression atom) {
        if (ready_.contains(atom)) return ready_[atom];
        const int phase = phase_of(atom);
        const auto after = [&](Expression node) {
            return phase_of(node) == phase ? level_of(node, phase) + 1 : 0;
        };
        if (kind_of(atom) != Operator::load)
            return ready_[atom] = !is_reduction(atom) && is_state_symbol(atom.a()) ? 0 : after(atom.a());
        int level = 0;
        for (const auto& [source, weight] : schedule_.spectra[detail_of(atom)].weights)
            level = std::max({level, is_given(source) ? 0 : after(source.node), level_of(weight.re, phase),
                              level_of(weight.im, phase)});
        return ready_[atom] = level;
    }

    /// Sees to all that it needs, where it is worked out at that place.
    void provide(Expression root, Place place) {
        for (const Expression atom : atoms_of(root)) {
            if (!is_operator(atom)) continue;
            if (kind_of(atom) == Operator::load) {
                const Place latest =
                    phase_of(atom) == place.first ? place : Place{0, level_of_operator(atom)};
                const auto [entry, is_new] = load_places_.try_emplace(atom, latest);
                entry->second = std::min(entry->second, latest);
                if (is_new) provide(schedule_.spectra[detail_of(atom)]);
            } else if (is_reduction(atom)) {
                add(&Step::totals, atom.a(), atom.a());
            } else if (!is_state_symbol(atom.a())) {
                add(&Step::stores, atom.a(), atom.a());
            }
        }
    }

    void provide(const Schedule::Spectrum& spectrum) {
        for (const auto& [source, weight] : spectrum.weights) {
            for (const Expression part : {weight.re, weight.im}) provide(part, {});
            if (!is_given(source)) add(&Step::transforms, source, source.node);
        }
    }

    template <typename Item>
    void add(std::vector<Item> Step::*list, Item item, Expression node) {
        const Place place{phase_of(node), level_of(node, phase_of(node))};
        if (std::ranges::count(levels_[place].*list, item) > 0) return;
        (levels_[place].*list).push_back(item);
        provide(node, place);
    }

    template <typename Item>
    static std::vector<Item> take(std::vector<Item>& items, std::size_t most) {
        const auto end = items.begin() + static_cast<std::ptrdiff_t>(std::min(most, items.size()));
        std::vector<Item> taken(items.begin(), end);
        items.erase(items.begin(), end);
        return taken;
    }

    void write_level(Step left, int phase) {
        while (!left.loads.empty() || !left.transforms.empty() || !left.results.empty() ||
               !left.stores.empty()) {
            Step step{.phase = phase, .loads = take(left.loads, most_channels_)};
            if (left.loads.empty()) {
                step.transforms = take(left.transforms, most_channels_);
                step.results = std::exchange(left.results, {});
                step.stores = std::exchange(left.stores, {});
            }
            if (!step.loads.empty() || !step.transforms.empty()) step.kind = Step::Kind::pass;
            schedule_.steps.push_back(step);
        }
        while (!left.totals.empty())
            schedule_.steps.push_back(
                {.kind = Step::Kind::totals, .phase = phase, .totals = take(left.totals, 4)});
    }

    Schedule& schedule_;
    std::size_t most_channels_;
    std::map<Place, Step> levels_;
    std::map<Expression, Place> load_places_;
    std::map<Expression, int> ready_;
    std::array<std::vector<int>, 2> final_spectra_;
};

}  // namespace

bool is_given(const Schedule::Transform& source) {
    return source.odd == 0 && (source.node.equals(1) || is_state_symbol(source.node));
}

Schedule::Schedule(OperatorGraph& graph, const Goals& goals, std::size_t most_channels) {
    SpectralLowering lowering(graph, spectra);
    Leveller leveller(*this, most_channels);
    for (const int phase : {0, 1}) {
        const bool as_spectra = (phase == 1 || goals.is_state) && !graph.is_masked();
        std::vector<Expression> at_points;
        std::vector<int> in_modes;
        for (const Expression goal : phase == 0 ? goals.results : goals.products)
            as_spectra ? in_modes.push_back(lowering.as_state(goal))
                       : at_points.push_back(lowering.at_points(goal));
        leveller.ask_for_points(at_points, phase);
        leveller.ask_for_spectra(in_modes, phase);
    }
    for (const Expression each : goals.totalled)
        leveller.ask_for_total(totalled.emplace_back(lowering.at_points(each)));
    for (const Expression figure : goals.figures)
        leveller.ask_for_means(figures.emplace_back(lowering.at_points(figure)));
    leveller.write_steps();
    plan_memory(*this);
}

std::size_t Schedule::channels() const {
    std::size_t most = 0;
    for (const Step& step : steps) most = std::max({most, step.loads.size(), step.transforms.size()});
    return most;
}

}  // namespace spinodal
