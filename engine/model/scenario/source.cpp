#include "engine/model/scenario/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/io/raster/filters.hpp"
#include "engine/io/raster/labels.hpp"
#include "engine/io/raster/slices.hpp"
#include "engine/io/raster/threshold.hpp"
#include "engine/support/system/file.hpp"
#include "engine/support/system/stretch.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {

namespace {

std::string bytes_of(const std::filesystem::path& path) {
    constexpr std::uintmax_t most_gibibytes = 9;  // The most values, in double precision.
    try {
        InputFile file(path);
        if (file.size() <= most_gibibytes << 30) return file.read(file.size());
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot open {}: {}", path.string(), error.what()));
    }
    throw InputError(
        fmt::format("{} is over {} GiB, the most that can be read", path.string(), most_gibibytes));
}

/// The line of a detached NRRD header that names its one file of values.
const Pattern& data_file_line() {
    static const Pattern line(R"((?im)^data ?file: (?!LIST)([^%\r\n]+)\r?$\n?)");
    return line;
}

std::string folder_of_slices(const std::filesystem::path& folder) {
    std::vector<std::pair<std::string, std::string>> files;
    try {
        for (const std::string& name : slices_among(array_files_in(folder)))
            files.emplace_back(name, bytes_of(folder / name));
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot read the folder {}: {}", folder.string(), error.what()));
    }
    if (files.empty())
        throw InputError(fmt::format("the folder {} holds neither a run nor any slices", folder.string()));
    return zipped(files);
}

}  // namespace

std::vector<std::filesystem::path> files_behind(const std::filesystem::path& path) {
    std::vector<std::filesystem::path> files;
    for (const std::string& name : array_files_in(path)) files.push_back(path / name);
    std::error_code is_missing;
    if (!has_ending(path, ".nhdr") || !is_regular_file(path, is_missing)) return files;
    const std::string header = bytes_of(path);
    if (const std::string_view name = data_file_line().group_in(header); !name.empty())
        files.push_back(path.parent_path() / name);
    return files;
}

Contents Contents::of(const std::filesystem::path& path) {
    std::error_code is_missing;
    const bool is_folder = is_directory(path, is_missing);
    std::string bytes = is_folder ? folder_of_slices(path) : bytes_of(path);
    if (const std::vector<std::filesystem::path> values = files_behind(path); !is_folder && !values.empty())
        bytes = std::string(trimmed(data_file_line().replace(bytes, ""))) + "\n\n" + bytes_of(values.front());
    return {std::make_shared<const std::string>(std::move(bytes))};
}

Contents Contents::of(const std::filesystem::path& path, const std::vector<std::int64_t>& size,
                      const Communicator& communicator) {
    if (std::error_code is_missing; is_directory(path, is_missing)) return of(path);
    try {
        InputFile file(path);
        const std::optional<NpyPlanes> planes = NpyPlanes::of(file.read(1 << 16));
        if (planes && (size.empty() || size == planes->size)) {
            const auto count = static_cast<std::size_t>(planes->size.back());
            if ((file.size() - planes->start) / planes->plane_bytes < count)
                throw InputError("it is cut short");
            const Stretch own =
                Stretch::part(count, communicator.rank(), communicator.size()).times(planes->plane_bytes);
            // The first rank also keeps the header, and the last whatever follows the values.
            const std::uint64_t first = communicator.leads() ? 0 : planes->start + own.first;
            const std::uint64_t end = communicator.rank() + 1 == communicator.size()
                                          ? file.size()
                                          : planes->start + own.first + own.count;
            return {std::make_shared<const std::string>(file.read_at(first, end - first)),
                    Share{first, file.size(), planes}};
        }
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot read {}: {}", path.string(), error.what()));
    }
    return of(path);
}

std::vector<double> Contents::own_planes() const {
    const NpyPlanes& planes = share.value().planes.value();
    const std::uint64_t end = planes.start + planes.size.back() * planes.plane_bytes;
    const std::string_view data =
        std::string_view(*bytes).substr(0, end - share->place).substr(share->place == 0 ? planes.start : 0);
    std::vector<double> values;
    values.reserve(data.size() / planes.type.bytes);
    append_numbers(values, data, planes.type);
    return values;
}

Raster Source::values(const std::string& usual) const {
    Raster raster = decoded(usual);
    try {
        return prepare(std::move(raster));
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot read {}: {}", file, error.what()));
    }
}

Raster Source::decoded(const std::string& usual) const {
    try {
        if (is_raw_file(file) && reading.size.empty())
            throw InputError(
                "a raw file does not say how many points it has. Give them with x first, as size = [512, "
                "512, 400] beside its name, or to a command as --size 512,512,400");
        return decode_raster(*contents.bytes, reading, usual);
    } catch (const OpenChoice& choice) {
        throw OpenChoice(fmt::format("{}: {}", file, choice.what()), choice.topic, choice.options);
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot read {}: {}", file, error.what()));
    }
}

Raster Source::prepare(Raster raster) const {
    if (!labels.empty()) require_labels(raster, labels);
    if (!crop.empty()) raster = cropped(raster, crop);
    if (!labels.empty()) raster = phase_of(std::move(raster), labels);
    const auto [darkest, lightest] = raster.extremes();
    const bool is_stretched =
        !levels.empty() || finds_threshold || (threshold >= darkest && threshold < lightest);
    if (raster.is_grey && !is_stretched && lightest > darkest && lightest - darkest < 0.05) {
        raster.warning = fmt::format(
            "spans only {:.3g} to {:.3g}, where black is 0 and white is 1, as a picture of labels or of "
            "zeros and "
            "ones does.",
            darkest, lightest);
    }
    raster = blurred(std::move(raster), blur);
    if (!has_threshold() && levels.empty() && range.empty()) return raster;

    const std::array to = range.empty() ? std::array{0.0, 1.0} : std::array{range[0], range[1]};
    const std::array from = !levels.empty()  ? std::array{levels[0], levels[1]}
                            : raster.is_grey ? std::array{0.0, 1.0}
                                             : raster.extremes();
    const std::optional<double> level = finds_threshold ? two_phase_threshold(raster.values) : threshold;
    for (double& value : raster.values) {
        if (std::isnan(value)) continue;
        const double share = level                ? (value > *level ? 1 : 0)
                             : from[0] == from[1] ? 0.5
                                                  : (value - from[0]) / (from[1] - from[0]);
        value = std::lerp(to[0], to[1], std::clamp(share, 0.0, 1.0));
    }
    return raster;
}

}  // namespace spinodal
