#include "engine/run/starts/label_map.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <map>

#include "engine/model/scenario/keys.hpp"
#include "engine/model/scenario/maps.hpp"
#include "engine/run/starts/voronoi.hpp"

namespace spinodal {

namespace {

/// The whole number that each point holds.
std::vector<std::int64_t> labels_of(const Raster& raster, const Field& family) {
    const auto [black, white] = raster.is_grey ? raster.grey_levels : std::array{0.0, 1.0};
    std::vector<std::int64_t> labels;
    labels.reserve(raster.values.size());
    for (const double value : raster.values) {
        const double number = std::isnan(value) ? 0 : std::lerp(black, white, value);
        // The greys that colours come to are no whole numbers, but each is one label still.
        if (!(std::abs(number) < 1e15) || (!raster.is_grey && number != std::round(number)))
            throw KeyError(
                field_key(family, "initial"),
                fmt::format("{} holds {}, but a family starts from a map of labels, which are whole numbers. "
                            "To give each member values of its own, name a file under [fields.{}1] and so on",
                            family.initial.file, number, family.name));
        labels.push_back(std::llround(number));
    }
    return labels;
}

}  // namespace

std::optional<std::vector<int>> owners_in_file(const Field& family, const Grid& grid) {
    const Source& source = family.initial;
    if (source.file.empty() || family.count < 2 || source.has_threshold() || !source.levels.empty() ||
        !source.range.empty() || !source.labels.empty() || source.blur > 0)
        return std::nullopt;
    const auto values_of_member = [&](const char* number) {
        try {
            return values_for_grid("fields." + family.name + number + ".initial", source, grid);
        } catch (const KeyError&) {
            return values_for_grid(field_key(family, "initial"), source, grid);
        }
    };
    const Raster raster = values_of_member("1");
    const auto is_same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    if (!family.is_sparse() && !std::ranges::equal(raster.values, values_of_member("2").values, is_same))
        return std::nullopt;

    const std::vector<std::int64_t> labels = labels_of(raster, family);
    std::map<std::int64_t, int> grains;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (i == 0 || labels[i] != labels[i - 1]) grains[labels[i]] = -1;
    }
    const auto count = static_cast<int>(family.count.value_or(0));
    const std::int64_t last = grains.rbegin()->first;
    const std::int64_t first = last + 1 == count && grains.contains(0) ? 0 : 1;
    int found = 0;
    for (auto& [label, grain] : grains) {
        if (label >= first) grain = last <= count ? static_cast<int>(label - first) : found++;
    }

    std::vector<int> grain_of;
    grain_of.reserve(grid.cells());
    const auto source_of = [&](int axis, std::size_t i) {
        return (2 * i + 1) * raster.size.at(axis) / (2 * grid.size.at(axis));
    };
    for (std::size_t row = 0; row < grid.size[1] * grid.size[2]; ++row) {
        const std::size_t start =
            (source_of(2, row / grid.size[1]) * raster.size[1] + source_of(1, row % grid.size[1])) *
            raster.size[0];
        for (std::size_t x = 0; x < grid.size[0]; ++x)
            grain_of.push_back(grains.at(labels[start + source_of(0, x)]));
    }
    return members_of_grains(grid, std::move(grain_of), found, count);
}

}  // namespace spinodal
