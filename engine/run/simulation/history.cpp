#include "engine/run/simulation/history.hpp"

#include <algorithm>
#include <utility>

namespace spinodal {

void History::clear() {
    rows_.clear();
    with_structures_ = 0;
    changes_.clear();
}

void History::match_slots(const Scenario& scenario) {
    if (scenario.sparse_family() == nullptr || rows_.empty() ||
        rows_.front().sample.fields.size() == scenario.field_count())
        return;
    for (Row& row : rows_) spinodal::match_slots(row, scenario);
}

std::size_t History::place_of(std::int64_t number) const {
    return std::ranges::lower_bound(rows_, number, {}, &Row::number) - rows_.begin();
}

std::vector<Row> History::cut(std::int64_t number) {
    const std::size_t kept = place_of(number);
    std::vector<Row> dropped(rows_.begin() + static_cast<std::ptrdiff_t>(kept), rows_.end());
    rows_.resize(kept);
    changes_.erase(std::ranges::lower_bound(changes_, kept), changes_.end());
    for (const Row& row : dropped) with_structures_ -= row.structures ? 1 : 0;
    return dropped;
}

void History::add(Row row) {
    if (rows_.size() >= capacity_) halve();
    if (row.structures && ++with_structures_ > capacity_ / 16) halve_structures();
    if (!row.change.empty()) changes_.push_back(rows_.size());
    rows_.push_back(std::move(row));
}

std::vector<std::size_t> History::outline(std::span<const double> column_starts) const {
    const auto first_from = [&](double time) -> std::size_t {
        return std::partition_point(rows_.begin(), rows_.end(),
                                    [&](const Row& row) { return row.sample.time < time; }) -
               rows_.begin();
    };
    std::vector<std::size_t> places;
    const auto add = [&](std::size_t place) {
        if (places.empty() || place > places.back()) places.push_back(place);
    };
    for (std::size_t column = 0; column < column_starts.size(); ++column) {
        const std::size_t first = first_from(column_starts[column]);
        const std::size_t end =
            column + 1 < column_starts.size() ? first_from(column_starts[column + 1]) : rows_.size();
        if (first >= end) continue;
        add(first);
        const auto later = std::lower_bound(changes_.begin(), changes_.end(), end);
        if (later != changes_.begin() && *std::prev(later) > first) {
            add(*std::prev(later) - 1);
            add(*std::prev(later));
        }
        add(end - 1);
    }
    return places;
}

void History::halve_structures() {
    for (bool keeps = false; Row & row : rows_) {
        if (!row.structures) continue;
        keeps = !keeps;
        if (keeps) continue;
        row.structures.reset();
        --with_structures_;
    }
}

void History::halve() {
    const bool keep_changes = changes_.size() < capacity_ / 2;
    std::vector<Row> all = std::exchange(rows_, {});
    changes_.clear();
    with_structures_ = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (i % 2 == 0 || all[i].structures || (keep_changes && !all[i].change.empty()))
            add(std::move(all[i]));
    }
}

}  // namespace spinodal
