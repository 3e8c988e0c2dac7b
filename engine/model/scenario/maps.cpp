#include "engine/model/scenario/maps.hpp"

#include <fmt/format.h>

#include <cmath>
#include <list>
#include <mutex>
#include <utility>

#include "engine/io/raster/filters.hpp"
#include "engine/model/scenario/keys.hpp"

namespace spinodal {
namespace {

MapValues read_map(const Map& map, const Scenario& scenario) {
    const Grid grid = grid_of(scenario);
    Raster raster = resized(values_for_grid(map_key(map), map.source, grid), grid.size);
    const auto [low, high] = raster.extremes();
    double sum = 0;
    std::size_t count = 0;
    for (const double value : raster.values) {
        sum += std::isfinite(value) ? value : 0;
        count += std::isfinite(value) ? 1 : 0;
    }
    if (count == 0 || (count < raster.count() && !scenario.has_outside()))
        throw KeyError(
            map_key(map),
            map.source.file + " holds values that are no finite numbers. Only the outside of a mask may");
    return {std::move(raster.values), {low, high}, sum / static_cast<double>(count)};
}

}  // namespace

std::vector<std::shared_ptr<const MapValues>> maps_of(const Scenario& scenario) {
    /// It keeps neither the file nor the values alive.
    struct Entry {
        Map map;
        std::weak_ptr<const std::string> file;
        Size3 size;
        bool is_masked;
        std::weak_ptr<const MapValues> values;
    };
    static std::mutex mutex;
    static std::list<Entry> known;
    const std::scoped_lock lock(mutex);
    known.remove_if([](const Entry& entry) { return entry.values.expired(); });
    std::vector<std::shared_ptr<const MapValues>> all;
    for (const Map& map : scenario.maps) {
        Entry wanted{map, {}, grid_of(scenario).size, scenario.has_outside(), {}};
        wanted.file = std::exchange(wanted.map.source.contents.bytes, {});
        const auto found = std::ranges::find_if(known, [&](const Entry& entry) {
            return entry.map == wanted.map && entry.file.lock() == wanted.file.lock() &&
                   entry.size == wanted.size && entry.is_masked == wanted.is_masked;
        });
        all.push_back(found != known.end() ? found->values.lock() : nullptr);
        if (all.back()) continue;
        wanted.values = all.back() = std::make_shared<const MapValues>(read_map(map, scenario));
        known.push_back(std::move(wanted));
    }
    return all;
}

Raster values_for_grid(const std::string& key, const Source& source, const Grid& grid) {
    Raster raster = values_of(key, source);
    for (int axis = grid.axes; axis < 3; ++axis) {
        if (raster.size.at(axis) == 1) continue;
        throw KeyError(
            key, fmt::format(
                     "{} has {} points, which is more axes than grid.size has. Crop it, or change grid.size",
                     source.file, raster.size_text()));
    }
    return raster;
}

}  // namespace spinodal
