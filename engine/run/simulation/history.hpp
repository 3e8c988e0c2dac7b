#pragma once

#include <span>

#include "engine/analysis/slots_of_rows.hpp"

namespace spinodal {

/// The rows of a live run, in order of time, in bounded memory.
class History {
public:
    explicit History(std::size_t capacity = 500'000) : capacity_(capacity) {}

    static History of(const std::vector<Row>& rows) {
        History history;
        for (const Row& row : rows) history.add(row);
        return history;
    }

    void clear();

    /// When full, it drops every second row. It keeps the changes, unless they fill half of it. Where one
    /// row in 16 would hold structure factors, it drops every second of those.
    void add(Row row);

    /// Gives all rows the slots of that scenario's sparse family.
    void match_slots(const Scenario& scenario);

    /// The place of the first row with that number or a higher one.
    std::size_t place_of(std::int64_t number) const;
    /// Removes and returns the rows from there on.
    std::vector<Row> cut(std::int64_t number);

    const std::vector<Row>& rows() const { return rows_; }
    /// The places of the rows that record a change.
    const std::vector<std::size_t>& changes() const { return changes_; }

    /// The places of enough rows to draw a curve whose pixel columns start at these times: the first and
    /// last row of each column, and the last change in it with the row before. It takes no longer for a long
    /// history than for a short one.
    std::vector<std::size_t> outline(std::span<const double> column_starts) const;

private:
    void halve();
    void halve_structures();

    std::size_t capacity_;
    std::vector<Row> rows_;
    std::vector<std::size_t> changes_;
    std::size_t with_structures_ = 0;
};

}  // namespace spinodal
