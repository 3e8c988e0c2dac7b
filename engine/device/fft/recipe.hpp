#pragma once

#include "engine/device/fft/fused_shape.hpp"
#include "engine/device/fft/vkfft.hpp"

namespace spinodal {

/// A back end and its settings. On one device, the same recipe gives the same bits.
struct Recipe {
    std::string backend;  ///< "fused", which takes the shape, or "vkfft", which takes the options.
    FusedShape shape = {};
    PlanOptions options = {};

    bool is_fused() const { return backend == "fused"; }
    bool suits(const Device& device, const Workload& workload) const {
        return !is_fused() || shape.fits(device, workload);
    }

    /// The settings of its back end, as fft.tuning has them: "radix=16 rows=2 …".
    std::string tuning() const;
    /// With the settings that the text names. Throws an InputError for an unknown name or value.
    Recipe with(const std::string& tuning) const;

    /// One setting, with the values that it can take while the others stay.
    struct Choice {
        std::string name;
        std::string label;
        std::string help;
        std::size_t value = 0;
        std::vector<std::size_t> values;
        bool is_switch = false;
    };
    /// Those that make a difference on that device.
    std::vector<Choice> choices(const Device& device, const Workload& workload) const;

    /// The changes of one setting that are worth timing, as text, the most promising first.
    std::vector<std::string> alternatives() const;

    /// Itself, and then what to try where it fails, each asking less of the device than the one before.
    std::vector<Recipe> with_fallbacks() const;
    /// What it has and the other lacks, in words: "chained launches".
    std::string loss_to(const Recipe& other) const;

    bool operator==(const Recipe&) const = default;
};

}  // namespace spinodal
