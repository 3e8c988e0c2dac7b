#pragma once

#include "engine/runtime/moment.hpp"

namespace spinodal {

/// Moments of a live run to go back to, in order, within a budget of memory. When it is full it thins out
/// the past, so that recent moments lie closest.
class Timeline {
public:
    using Moments = std::vector<std::shared_ptr<const Moment>>;
    static constexpr std::size_t most_moments = 200;

    void set_budget(double bytes);
    /// Whether it has room for two moments of that size, which is the least that is of use.
    bool has_room_for(std::size_t bytes) const { return 2 * static_cast<double>(bytes) <= budget_; }

    void add(std::shared_ptr<const Moment> moment);
    bool holds(std::int64_t row) const;
    /// A new row of that number is being recorded, so whatever followed it on another branch goes.
    void cut(std::int64_t row);
    /// Marks the moment of that row as one that undo() leads to.
    void mark_for_undo(std::int64_t row);

    Moments moments() const;
    /// The last marked moment before that row; null where there is none.
    std::shared_ptr<const Moment> undo(std::int64_t row) const;

private:
    struct Entry {
        std::shared_ptr<const Moment> moment;
        double serial = 0;
        bool marked = false;
    };

    void thin_out();

    std::vector<Entry> entries_;
    double budget_ = 0;
};

}  // namespace spinodal
