#pragma once

#include <memory>

#include "engine/analysis/sample.hpp"
#include "engine/device/compute/archive.hpp"
#include "engine/model/scenario/scenario.hpp"
#include "engine/run/simulation/journal.hpp"

namespace spinodal {

/// A run at one step, from which it can go on bit for bit on the same device. Its arrays are those of one
/// rank's slab, and its layout is that of the whole spectrum.
struct Snapshot {
    Scenario scenario;
    double time = 0;
    std::int64_t row = 0;  ///< The number of the latest row by then.
    SavedValues saved;
    /// Without more than this, nothing is known of how the run came about.
    Journal events = {std::make_shared<const Event>()};
    /// Where the run is on its way through a recording, or was taken back in one.
    std::optional<Recording> replayed = {};

    /// That recording, or else the run up to here.
    Recording recording() const {
        const auto step = saved.numbers.find("solver/clock/step");
        const bool has_step = step != saved.numbers.end() && step->second.size() == 1;
        return replayed.value_or(Recording{events, time, has_step ? std::llround(step->second[0]) : 0});
    }

    /// The array of the saved values that holds the fields in real space, where they were kept.
    static constexpr const char* fields = "fields";
    /// The same for output.fields, if there are any.
    static constexpr const char* outputs = "outputs";
    /// The number that holds the order of its stencils, or 0 where its states are spectra.
    static constexpr const char* order = "solver/order";
};

/// A snapshot with its fields, and the rows that led to it.
struct Checkpoint {
    std::shared_ptr<Snapshot> snapshot;
    std::vector<Row> rows;
};

}  // namespace spinodal
