#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>

#include "engine/io/raster/decoders.hpp"
#include "engine/support/system/communicator.hpp"

namespace spinodal {

/// The bytes of a file as they were when it was named, shared between the copies of a scenario.
struct Contents {
    /// In a distributed run, each rank may hold only a stretch of the file.
    struct Share {
        std::uint64_t place = 0;
        std::uint64_t file_size = 0;
        /// Where the stretch is this rank's planes of an array.
        std::optional<NpyPlanes> planes = {};
    };

    std::shared_ptr<const std::string> bytes;
    std::optional<Share> share = {};

    /// A folder of slices, or a header whose values lie beside it, becomes one file. Throws an InputError
    /// that names the path.
    static Contents of(const std::filesystem::path& path);
    /// This rank's planes alone, where the file is an NPY array of that size, or of any if that is empty.
    /// Any other file is read whole.
    static Contents of(const std::filesystem::path& path, const std::vector<std::int64_t>& size,
                       const Communicator& communicator);
    /// The values of those planes.
    std::vector<double> own_planes() const;
    bool operator==(const Contents& other) const {
        return bytes == other.bytes || (bytes && other.bytes && *bytes == *other.bytes);
    }
};

/// The other files that Contents::of() reads for that path.
std::vector<std::filesystem::path> files_behind(const std::filesystem::path& path);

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
    /// The values of a segmented scan that become white, while all others become black.
    std::vector<double> labels = {};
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
    /// Whether the file's values are taken as they are.
    bool is_plain() const { return *this == Source{.file = file, .contents = contents}; }

    /// The file's values after all of the above. `usual` is as for decode_raster(). Throws an InputError that
    /// names the file.
    Raster values(const std::string& usual = {}) const;
    /// The two halves of that.
    Raster decoded(const std::string& usual = {}) const;
    Raster prepare(Raster raster) const;

    bool operator==(const Source&) const = default;
};

}  // namespace spinodal
