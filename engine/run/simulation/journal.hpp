#pragma once

#include "engine/model/scenario/source.hpp"
#include "engine/run/starts/brush.hpp"

namespace spinodal {

/// Something that was done to a run between two steps, with all that it takes to do it again.
struct Event {
    enum class Kind {
        start,
        gentle_change,  ///< Of the scenario, after which the steps go on as they were.
        sharp_change,   ///< The same, but the steps start afresh.
        rebuild,        ///< The fields were carried over to a run with other kernels.
        other_kernels,  ///< The whole state was, which changes only the round-off.
        stroke,
        pause,   ///< The steps were told to land on a time.
        unknown  ///< It cannot be repeated, as when a script has set a field.
    };

    Kind kind = Kind::unknown;
    double time = 0;
    std::int64_t step = 0;

    /// For the first five kinds: the scenario from here on as TOML, its files by key, and the FFT's recipe.
    std::string scenario = {};
    KeptFiles files = {};
    std::string backend = {};
    std::string tuning = {};

    std::vector<Dab> dabs = {};
    std::optional<double> pause = {};
};

/// The events of a run, from its start on.
using Journal = std::vector<std::shared_ptr<const Event>>;

/// A run as it was watched: its events, and how far it got.
struct Recording {
    Journal events;
    double time = 0;
    std::int64_t step = 0;
};

}  // namespace spinodal
