#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>

#include "engine/raster/raster.hpp"

namespace spinodal {

/// The bytes of a file as they were when it was named, shared between the copies of a scenario.
struct Contents {
    std::shared_ptr<const std::string> bytes;

    /// Throws an InputError that names the path.
    static Contents of(const std::filesystem::path& path);
    bool operator==(const Contents& other) const {
        return bytes == other.bytes || (bytes && other.bytes && *bytes == *other.bytes);
    }
};

/// Contents to use in place of the files that they came from: by the file's name as it is written, by key,
/// or else under `any_key`.
using KeptFiles = std::map<std::string, Contents>;
inline const std::string any_key = "*";

/// Values over the grid: a formula, or else a file and what to do with it, in this order. With neither, it is
/// unset.
struct Source {
    std::string formula = {};
    std::string file = {};
    Reading reading = {};
    std::vector<std::int64_t> crop = {};
    double blur = 0;
    std::optional<double> threshold = {};
    bool finds_threshold = false;
    /// Two values of the file: by default black and white, or the extremes of an array.
    std::vector<double> levels = {};
    /// What the levels become, or the values below and above the threshold.
    std::vector<double> range = {};
    Contents contents = {};

    bool is_set() const { return !formula.empty() || !file.empty(); }
    bool has_threshold() const { return threshold || finds_threshold; }

    /// The file's values after all of the above. `usual` is as for decode_raster(). Throws an InputError that
    /// names the file.
    Raster values(const std::string& usual = {}) const;
    /// The two halves of that.
    Raster decoded(const std::string& usual = {}) const;
    Raster prepare(Raster raster) const;

    bool operator==(const Source&) const = default;
};

}  // namespace spinodal
