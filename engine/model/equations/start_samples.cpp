#include "engine/model/equations/start_samples.hpp"

#include <cmath>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/equations/phases.hpp"

namespace spinodal {
namespace {

bool has_labels(const RunField& field) {
    return field.family == field.table && field.table->count > 1 && !field.table->initial.file.empty();
}

bool has_jumps(const Formula& formula) {
    return std::ranges::any_of(formula.nodes(),
                               [](const Node& node) { return node.op == Op::step || node.op == Op::floor; });
}

}  // namespace

StartSamples::StartSamples(const EquationSystem& system, const Scenario& scenario, bool reads_files)
    : system_(system),
      fields_(scenario.run_fields()),
      side_(system.graph.grid().axes == 3   ? 8
            : system.graph.grid().axes == 2 ? 16
                                            : 64),
      points_(std::llround(std::pow(side_, system.graph.grid().axes))) {
    for (std::size_t field = 0; field < fields_.size(); ++field) {
        const Source& source = fields_[field].table->initial;
        Range& range = ranges.emplace_back(Range{INFINITY, -INFINITY});
        try {
            // Ranks must agree, and each may hold only its own share.
            if (reads_files && !source.file.empty() && !source.contents.share &&
                !has_labels(fields_[field])) {
                const auto [low, high] = (files_[field] = source.values(fields_[field].name)).extremes();
                range = {low, high};
            }
        } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
            // The run will say what is wrong with it.
        }
        for (std::size_t point = 0; point < 2 * points_; ++point) {
            const double found = value(field, point / 2, point % 2 == 0 ? -1 : 1);
            range = {std::fmin(range.low, found), std::fmax(range.high, found)};
        }
    }
}

std::array<double, 3> StartSamples::index_of(std::size_t point) const {
    const Grid& grid = system_.graph.grid();
    std::array<double, 3> index{};
    for (std::size_t each = 0, digits = point; each < static_cast<std::size_t>(grid.axes);
         ++each, digits /= side_) {
        const std::size_t cell = digits % side_ * (grid.size.at(each) - 1) / (side_ - 1);
        index.at(each) = static_cast<double>(cell);
    }
    return index;
}

double StartSamples::value(std::size_t field, std::size_t point, double noise, int axis, int cells) const {
    const Grid& grid = system_.graph.grid();
    std::array<double, 3> index = index_of(point);
    index.at(axis) += cells;
    if (const auto file = files_.find(field); file != files_.end()) {
        std::size_t place = 0;
        for (int each = 2; each >= 0; --each) {
            const auto size = static_cast<double>(file->second.size.at(each));
            place = place * file->second.size.at(each) +
                    static_cast<std::size_t>(std::clamp(
                        index.at(each) * size / static_cast<double>(grid.size.at(each)), 0.0, size - 1));
        }
        return file->second.values[place];
    }
    // The members of a family own the points in turn.
    const RunField& own = fields_[field];
    const double owns =
        own.family != nullptr &&
                static_cast<int>(point) % (own.family->is_sparse() ? 1 : own.family->stored()) + 1 ==
                    own.number
            ? 1
            : 0;
    if (has_labels(own)) return owns;
    const PlaceFormula& initial = system_.fields[field].initial;
    std::vector<double> symbols(EquationSystem::coordinates);
    for (int each = 0; each < grid.axes; ++each)
        symbols[each] = grid.coordinate(each, 0) + index.at(each) * grid.spacing(each);
    symbols.insert(symbols.end(), system_.parameters.begin(), system_.parameters.end());
    symbols.resize(std::max<std::size_t>(symbols.size(), initial.formula.symbol_count()), noise);
    std::size_t cell = 0;
    for (int each = 2; each >= 0; --each)
        cell = cell * grid.size.at(each) +
               static_cast<std::size_t>(
                   std::clamp(index.at(each), 0.0, static_cast<double>(grid.size.at(each) - 1)));
    for (const auto& [symbol, map] : initial.maps) {
        if (symbol < std::ssize(symbols)) symbols[symbol] = system_.maps[map]->cells[cell];
    }
    for (const auto& [symbol, count] : initial.tessellations) {
        if (symbol < std::ssize(symbols)) symbols[symbol] = owns;
    }
    return initial.formula(symbols);
}

StartSamples::State StartSamples::state(std::size_t point, double noise) const {
    State values(fields_.size());
    for (std::size_t field = 0; field < values.size(); ++field) values[field] = value(field, point, noise);
    return values;
}

std::vector<StartSamples::State> StartSamples::extreme_states() const {
    std::set<State> states;
    for (const int field : system_.studied_fields()) {
        for (const double sign : {-1, 1}) {
            std::size_t best = 0;
            double most = -INFINITY;
            for (std::size_t point = 0; point < points_; ++point) {
                if (const double own = sign * value(field, point, sign); own > most)
                    std::tie(best, most) = std::pair(point, own);
            }
            if (const State found = state(best, sign);
                std::ranges::all_of(found, [](double each) { return std::isfinite(each); }))
                states.insert(found);
        }
    }
    return {states.begin(), states.end()};
}

std::vector<std::pair<StartSamples::State, std::vector<bool>>> StartSamples::level_states() const {
    constexpr std::size_t most = 8;
    std::vector<std::pair<State, std::vector<bool>>> found;
    for (std::size_t point = 0; point < points_ && found.size() < most; ++point) {
        const State values = state(point, 1);
        const auto is_near = [&](std::size_t field, double other) {
            return std::abs(other - values[field]) <=
                   1e-12 * std::max(ranges[field].width(), std::abs(values[field]));
        };
        std::vector<bool> is_level;
        for (std::size_t field = 0; field < values.size(); ++field) {
            const bool is_unread = !fields_[field].table->initial.file.empty() && !files_.contains(field);
            bool own = !is_unread && is_near(field, value(field, point, -1));
            for (int side = 0; own && side < 2 * system_.graph.grid().axes; ++side)
                own = is_near(field, value(field, point, 1, side / 2, side % 2 == 0 ? -1 : 2));
            is_level.push_back(own);
        }
        const auto is_known = [&](const auto& earlier) {
            std::size_t field = 0;
            return earlier.second == is_level &&
                   std::ranges::all_of(earlier.first, [&](double each) { return is_near(field++, each); });
        };
        if (std::ranges::count(is_level, true) > 0 && std::ranges::none_of(found, is_known))
            found.emplace_back(values, is_level);
    }
    return found;
}

bool StartSamples::has_waves_shorter_than(double cells) const {
    // A wave's fourth difference is its second times this, and more for a shorter one.
    const double ratio = 4 * std::pow(std::sin(std::numbers::pi / cells), 2);
    for (const int field : system_.studied_fields()) {
        if (files_.contains(field) || has_jumps(system_.fields[field].initial.formula)) continue;
        for (int axis = 0; axis < system_.graph.grid().axes; ++axis) {
            std::size_t rough = 0;
            for (std::size_t point = 0; point < points_; ++point) {
                const auto pair = [&](int away) {
                    return value(field, point, 0, axis, -away) + value(field, point, 0, axis, away);
                };
                const double second = pair(1) - pair(0);
                const double fourth = pair(2) - pair(0) - 4 * second;
                rough += std::abs(fourth) > ratio * std::abs(second) &&
                                 std::abs(fourth) > 1e-2 * ranges[field].width()
                             ? 1
                             : 0;
            }
            if (rough > points_ / 4) return true;
        }
    }
    return false;
}

double StartSamples::contrast(const std::vector<int>& nodes) const {
    OperatorGraph graph = system_.graph;
    std::vector<std::pair<State, std::size_t>> samples;
    for (std::size_t point = 0; point < 2 * points_; ++point)
        samples.emplace_back(state(point / 2, point % 2 == 0 ? -1 : 1), point / 2);
    for (const int field : system_.studied_fields()) {
        for (const double bound : system_.fields[field].fixed_bounds)
            samples.emplace_back(state(0, 0), 0).first[field] = bound;
        const std::optional<Range> phases =
            system_.fields[field].is_typed
                ? std::nullopt
                : PhaseFinder(system_, field, (ranges[field].low + ranges[field].high) / 2, 1)
                      .nearest_tangent();
        if (!phases) continue;
        for (const double phase : {phases->low, phases->high})
            samples.emplace_back(state(0, 0), 0).first[field] = phase;
    }
    double most = 1;
    std::vector<double> symbols = graph.values;
    for (const int node : nodes) {
        const Formula formula = graph.extract(at_rest(graph[node]));
        Range sizes{INFINITY, 0};
        for (const auto& [fields, point] : samples) {
            std::ranges::copy(fields, symbols.begin());
            for (int axis = 0; axis < 3; ++axis)
                symbols[graph.find(Symbol::Kind::index, axis).node().symbol] = index_of(point).at(axis);
            for (int i = 0; const auto& map : system_.maps)
                symbols[graph.find(Symbol::Kind::map, i++).node().symbol] =
                    point % 2 == 0 ? map->range.low : map->range.high;
            // One that is exactly 0 is most likely the slope of another.
            if (const double size = std::abs(formula(symbols)); size > 0)
                sizes = {std::min(sizes.low, size), std::max(sizes.high, size)};
        }
        most = std::fmax(most, sizes.high / sizes.low);
    }
    return most;
}

bool has_rough_start(const EquationSystem& system, const RunField& field, int number) {
    const Formula& formula = system.fields[number].initial.formula;
    return !field.table->initial.file.empty() || has_jumps(formula) ||
           formula.symbol_count() > EquationSystem::coordinates + std::ssize(system.parameters);
}

}  // namespace spinodal
