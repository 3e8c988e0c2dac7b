#pragma once

#include "engine/run/simulation/setup.hpp"
#include "engine/run/simulation/snapshot.hpp"

namespace spinodal {

/// The bytes that view.timeline_memory stands for.
inline double timeline_budget(const Scenario& scenario) {
    return timeline_mebibytes(scenario) * (1 << 20);
}

/// Snapshots of a live run to go back to, in order, within a budget of memory. When it is full it thins out
/// the past, so that recent snapshots lie closest.
class Timeline {
public:
    using Snapshots = std::vector<std::shared_ptr<const Snapshot>>;
    static constexpr std::size_t most_snapshots = 200;

    void set_budget(double bytes);
    /// Whether it has room for two snapshots of that size, which is the least that is of use.
    bool has_room_for(std::size_t bytes) const { return 2 * static_cast<double>(bytes) <= budget_; }

    void add(std::shared_ptr<const Snapshot> snapshot);
    bool holds(std::int64_t row) const;
    /// A new row of that number is being recorded, so whatever followed it on another branch goes.
    void cut(std::int64_t row);
    /// Marks the snapshot of that row as one that undo() leads to.
    void mark_for_undo(std::int64_t row);

    Snapshots snapshots() const;
    /// The last marked snapshot before that row; null where there is none.
    std::shared_ptr<const Snapshot> undo(std::int64_t row) const;

private:
    struct Entry {
        std::shared_ptr<const Snapshot> snapshot;
        double serial = 0;
        bool marked = false;
    };

    void thin_out();

    std::vector<Entry> entries_;
    double budget_ = 0;
};

}  // namespace spinodal
