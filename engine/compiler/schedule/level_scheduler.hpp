#pragma once

#include <algorithm>
#include <map>
#include <utility>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/compiler/schedule/schedule.hpp"

namespace spinodal {

/// Sorts the work into levels, each of which needs only those before it. All is done as early as it can be,
/// except a load, which waits for its first user.
class LevelScheduler {
    using Step = Schedule::Step;

public:
    LevelScheduler(Schedule& schedule, std::size_t most_channels)
        : schedule_(schedule), most_channels_(most_channels) {}

    /// Whatever uses that symbol belongs to that phase, or to a later one.
    void set_phase(Expression symbol, int phase) { phases_[symbol] = phase; }

    void ask_for_box(const std::vector<Expression>& symbols, int phase) {
        for (std::vector left = symbols; !left.empty();) {
            Step step{.kind = Step::Kind::box,
                      .phase = phase,
                      .first = static_cast<int>(symbols.size() - left.size())};
            step.symbols = take(left, most_channels_);
            for (const Expression symbol : step.symbols) ask_for_means(symbol);
            last_steps_[phase].push_back(step);
        }
    }

    void ask_for_points(const std::vector<Expression>& results, int phase, bool is_state) {
        int last = 0;
        for (const Expression result : results) last = std::max(last, level_of(result, phase));
        for (const Expression result : results) provide(result, {phase, last});
        if (results.empty()) return;
        levels_[{phase, last}].results = results;
        levels_[{phase, last}].is_state = is_state;
    }

    void ask_for_spectra(const std::vector<int>& spectra, int phase) {
        for (const int spectrum : spectra) provide(schedule_.spectra[spectrum]);
        if (!spectra.empty())
            last_steps_[phase] = {{.kind = Step::Kind::modes, .phase = phase, .spectra = spectra}};
    }

    void ask_for_total(Expression node) { add(&Step::totals, node, node); }
    void ask_for_means(Expression figure) { provide(figure, {0, 0}); }

    void write_steps(int phases) {
        for (const auto& [load, place] : load_places_) levels_[place].loads.push_back(load);
        for (int phase = 0; phase < phases; ++phase) {
            for (const auto& [place, work] : levels_) {
                if (place.first == phase) write_level(work, phase);
            }
            std::ranges::copy(last_steps_[phase], std::back_inserter(schedule_.steps));
        }
    }

private:
    using Place = std::pair<int, int>;  ///< A phase and a level.

    int phase_of(Expression root) {
        const auto is_known = [&](Expression node) { return phases_.contains(node); };
        for (const Expression node : nodes_under({root}, is_known)) {
            if (!is_known(node)) phases_[node] = std::max(phases_[node.a()], phases_[node.b()]);
        }
        return phases_[root];
    }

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

    /// Schedules the loads, totals and stored values that an expression needs, if it is worked out at that
    /// place.
    void provide(Expression root, Place place) {
        for (const Expression atom : atoms_of(root)) {
            if (!is_operator(atom)) continue;
            if (kind_of(atom) == Operator::load) {
                const Place latest =
                    phase_of(atom) == place.first ? place : Place{phase_of(atom), level_of_operator(atom)};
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
        const auto write_totals = [&] {
            while (!left.totals.empty())
                schedule_.steps.push_back(
                    {.kind = Step::Kind::totals, .phase = phase, .totals = take(left.totals, 4)});
        };
        // So they do not stand between two stencils that might be fused.
        if (left.loads.empty() && left.transforms.empty()) write_totals();
        while (!left.loads.empty() || !left.transforms.empty() || !left.results.empty() ||
               !left.stores.empty()) {
            Step step{.phase = phase, .loads = take(left.loads, most_channels_), .is_state = left.is_state};
            if (left.loads.empty()) {
                step.transforms = take(left.transforms, most_channels_);
                step.results = std::exchange(left.results, {});
                step.stores = std::exchange(left.stores, {});
            }
            if (!step.loads.empty() || !step.transforms.empty()) step.kind = Step::Kind::pass;
            schedule_.steps.push_back(step);
        }
        write_totals();
    }

    Schedule& schedule_;
    std::size_t most_channels_;
    std::map<Place, Step> levels_;
    std::map<Expression, Place> load_places_;
    std::map<Expression, int> ready_;
    std::map<Expression, int> phases_;
    std::map<int, std::vector<Step>> last_steps_;
};

}  // namespace spinodal
