#include "engine/run/live/timeline.hpp"

#include <cmath>
#include <numeric>
#include <tuple>

namespace spinodal {

void Timeline::set_budget(double bytes) {
    budget_ = bytes;
    thin_out();
}

void Timeline::add(std::shared_ptr<const Snapshot> snapshot) {
    entries_.push_back({std::move(snapshot), entries_.empty() ? 0 : entries_.back().serial + 1});
    thin_out();
}

bool Timeline::holds(std::int64_t row) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) { return entry.snapshot->row == row; });
}

void Timeline::cut(std::int64_t row) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.snapshot->row >= row; });
    if (!entries_.empty() && entries_.back().snapshot->row + 1 == row) entries_.back().marked = false;
}

void Timeline::mark_for_undo(std::int64_t row) {
    for (Entry& entry : entries_) entry.marked |= entry.snapshot->row == row;
}

Timeline::Snapshots Timeline::snapshots() const {
    Snapshots all;
    std::ranges::transform(entries_, std::back_inserter(all), &Entry::snapshot);
    return all;
}

std::shared_ptr<const Snapshot> Timeline::undo(std::int64_t row) const {
    const auto found = std::find_if(entries_.rbegin(), entries_.rend(), [&](const Entry& entry) {
        return entry.marked && entry.snapshot->row < row;
    });
    return found == entries_.rend() ? nullptr : found->snapshot;
}

/// The snapshot goes that leaves the smallest gap for its age; then the first; and marked ones last, oldest
/// first, so that undo never skips a stroke.
void Timeline::thin_out() {
    const auto bytes = [&] {
        return std::accumulate(entries_.begin(), entries_.end(), 0.0, [](double sum, const Entry& entry) {
            return sum + static_cast<double>(entry.snapshot->saved.bytes());
        });
    };
    const auto worth = [&](std::size_t i) {
        const bool last = i + 1 == entries_.size();
        const double gap = i == 0 || last || entries_[i].marked
                               ? INFINITY
                               : (entries_[i + 1].serial - entries_[i - 1].serial) /
                                     (entries_.back().serial - entries_[i].serial);
        return std::tuple(last, entries_[i].marked, gap);
    };
    while (entries_.size() > most_snapshots || bytes() > budget_) {
        std::size_t least = 0;
        for (std::size_t i = 1; i < entries_.size(); ++i) {
            if (worth(i) < worth(least)) least = i;
        }
        entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(least));
    }
}

}  // namespace spinodal
