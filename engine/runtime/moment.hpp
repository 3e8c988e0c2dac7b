#pragma once

#include <memory>

#include "engine/analysis/sample.hpp"
#include "engine/compute/memento.hpp"
#include "engine/scenario/scenario.hpp"

namespace spinodal {

/// A run at one step, from which it can go on bit for bit on the same device.
struct Moment {
    Scenario scenario;
    double time = 0;
    std::int64_t row = 0;  ///< The number of the latest row by then.
    Memento memento;

    /// The array of the memento that holds the fields in real space, where they were kept.
    static constexpr const char* fields = "fields";
};

/// A moment with its fields, and the rows that led to it.
struct Checkpoint {
    std::shared_ptr<Moment> moment;
    std::vector<Row> rows;
};

}  // namespace spinodal
