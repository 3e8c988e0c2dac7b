#include "engine/run/starts/initial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "engine/io/raster/filters.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/model/scenario/keys.hpp"
#include "engine/run/starts/label_map.hpp"
#include "engine/run/starts/outline.hpp"
#include "engine/run/starts/voronoi.hpp"
#include "engine/support/philox.hpp"
#include "engine/support/system/environment.hpp"
#include "engine/support/system/parallel.hpp"

namespace spinodal {
namespace {

double noise(std::uint64_t seed, std::uint64_t cell, std::uint32_t call, std::uint32_t stream) {
    const auto low = [](std::uint64_t bits) { return static_cast<std::uint32_t>(bits); };
    const Words bits = philox({low(cell), low(cell >> 32), call, stream}, low(seed), low(seed >> 32));
    const std::uint64_t whole = (std::uint64_t{bits.x} << 32 | bits.y) >> 11;
    return static_cast<double>(whole) * 0x1p-52 - 1;
}

/// The stream of a field's start, or for −1 that of the mask. A mask has stream 8, so the fields after the
/// eighth have the next ones.
constexpr std::uint32_t stream_of(int field) {
    constexpr int of_mask = 8;
    return field < 0 ? of_mask : field < of_mask ? field : field + 1;
}

constexpr std::uint32_t voronoi_stream = 1U << 31;

/// The member that owns each cell, by the family and the number of grains.
using Tessellations = std::map<std::pair<const Field*, std::size_t>, std::vector<int>>;

const std::vector<int>& tessellation(Tessellations& known, const RunField& field, const Formula& count,
                                     const EquationSystem& model, std::int64_t seed,
                                     const Communicator& communicator) {
    const Grid& grid = model.graph.grid();
    std::vector<double> symbols(EquationSystem::coordinates, NAN);
    symbols.insert(symbols.end(), model.parameters.begin(), model.parameters.end());
    symbols.resize(std::max<std::size_t>(symbols.size(), count.symbol_count()), NAN);
    const double grains = std::round(count(symbols));
    if (!(grains >= 1 && grains <= static_cast<double>(grid.cells()))) {
        throw KeyError(
            field_key(*field.table, "initial"),
            fmt::format(
                "voronoi() needs a number of cells from 1 to the {} points of the grid, the same everywhere",
                grid.cells()));
    }
    const auto [entry, is_new] = known.try_emplace({field.family, static_cast<std::size_t>(grains)});
    if (!is_new) return entry->second;
    std::vector<std::array<double, 3>> seeds(entry->first.second);
    for (std::size_t i = 0; i < seeds.size(); ++i) {
        for (int axis = 0; axis < grid.axes; ++axis)
            seeds[i].at(axis) =
                grid.origin.at(axis) + grid.length.at(axis) * (1 + noise(seed, i, axis, voronoi_stream)) / 2;
    }
    return entry->second = voronoi_members(grid, seeds, static_cast<int>(*field.family->count), communicator);
}

/// A formula of a place, over some cells of a grid.
struct Sampler {
    const PlaceFormula& place;
    const EquationSystem& model;
    const Grid& grid;
    std::int64_t seed;
    int field;  ///< −1 for the mask.
    Stretch cells = Slab(grid).cells();
    /// For each symbol of a voronoi(), the owner of each cell; and the member that asks.
    std::map<std::size_t, const std::vector<int>*> owners = {};
    int member = 0;
    bool is_slot = false;  ///< Then the first has the owner of every cell, and the others have none.

    static double share_of(int owner, int member, bool is_slot) {
        return (is_slot ? member == 0 && owner >= 0 : owner == member) ? 1 : 0;
    }

    /// Of a symbol of the formula, in some cells of one row.
    std::optional<double> read(int symbol, std::span<double> values, std::size_t cell) const {
        const auto fill = [&](const auto& value_in) {
            for (double& value : values) value = value_in(cell++);
            return std::nullopt;
        };
        const int call = symbol - EquationSystem::coordinates - static_cast<int>(model.parameters.size());
        if (symbol == 0)
            return fill([&, row = cell - cell % grid.size[0]](std::size_t own) {
                return grid.coordinate(0, own - row);
            });
        if (symbol < EquationSystem::coordinates) return grid.position(cell).at(symbol);
        if (call < 0) return model.parameters[symbol - EquationSystem::coordinates];
        if (owners.contains(symbol))
            return fill([&, &all = *owners.at(symbol)](std::size_t own) {
                return share_of(all[own - cells.first], member, is_slot);
            });
        if (place.maps.contains(symbol))
            return fill(
                [&all = model.maps[place.maps.at(symbol)]->cells](std::size_t own) { return all[own]; });
        const auto found = place.shared.find(symbol);
        const PlaceFormula::Draw draw =
            found == place.shared.end() ? PlaceFormula::Draw{field, call} : found->second;
        return fill([&](std::size_t own) { return noise(seed, own, draw.call, stream_of(draw.field)); });
    }

    /// From that cell on.
    void evaluate(std::span<double> values, std::size_t cell) const {
        while (!values.empty()) {
            const std::size_t count =
                std::min({values.size(), grid.size[0] - cell % grid.size[0], std::size_t{128}});
            place.formula.evaluate(values.first(count), [&](int symbol, std::span<double> own) {
                return read(symbol, own, cell);
            });
            values = values.subspan(count);
            cell += count;
        }
    }

    /// In batches, so that a large grid needs little memory on the host.
    void run(const std::function<void(std::size_t start, const std::vector<double>& batch)>& take) const {
        auto batch = zeros<std::vector<double>>(std::min<std::size_t>(cells.count, 1 << 23));
        for (std::size_t start = cells.first; cells.holds(start); start += batch.size()) {
            batch.resize(std::min(batch.size(), cells.first + cells.count - start));
            in_parallel(batch.size(), 1 << 15, [&](std::size_t first, std::size_t end) {
                evaluate(std::span(batch).subspan(first, end - first), start + first);
            });
            take(start, batch);
        }
    }
};

Sampler initial_sampler(const Scenario& scenario, const EquationSystem& model, std::size_t field,
                        Tessellations& tessellations, const Communicator& communicator = {}) {
    const RunField own = scenario.run_fields()[field];
    const PlaceFormula& initial = model.fields[field].initial;
    Sampler sampler{initial,
                    model,
                    model.graph.grid(),
                    scenario.seed,
                    static_cast<int>(field),
                    Slab(model.graph.grid(), communicator).cells()};
    sampler.member = own.number - 1;
    sampler.is_slot = model.graph.sparse.holds(static_cast<int>(field));
    for (const auto& [symbol, count] : initial.tessellations)
        sampler.owners[symbol] = &tessellation(tessellations, own, count, model, scenario.seed, communicator);
    return sampler;
}

[[noreturn]] void refuse_value(const RunField& own, const Grid& grid, std::size_t cell) {
    const Field& field = *own.table;
    const auto [x, y, z] = grid.position(cell);
    throw KeyError(
        own.axis >= 0 ? "flow.initial" : field_key(field, "initial"),
        fmt::format("is not a finite number at x = {:g}, y = {:g}, z = {:g}. {}", x, y, z,
                    field.initial.file.empty()
                        ? "Look for a division by zero, or a root or logarithm of a negative number"
                        : "Where NaN stands for a hole, name the same file as grid.mask, with a threshold "
                          "below all its values"));
}

[[noreturn]] void refuse_dense_start(const RunField& slot) {
    throw KeyError(field_key(*slot.table, "initial"),
                   "more than 128 members start with one in each cell, so this must be a map of labels, or a "
                   "multiple of one voronoi(). Otherwise lower the count");
}

/// A file that is stretched unevenly has most likely had its axes swapped.
std::string stretch_warning(const Source& source, const Raster& raster, const Grid& grid) {
    const auto stretch = [&](int axis) {
        return grid.length.at(axis) / static_cast<double>(raster.size.at(axis));
    };
    for (int axis = 1; axis < std::min(raster.axes, grid.axes) && raster.size != grid.size; ++axis) {
        if (std::abs(stretch(axis) / stretch(0) - 1) < 0.05) continue;
        return fmt::format(
            "{} has {} points, and is stretched unevenly over the grid of {}. An array is indexed [z][y][x].",
            source.file, raster.size_text(), grid.size_text());
    }
    return {};
}

}  // namespace

std::string write_initial_fields(Buffer& fields, const Scenario& scenario, const Space& space,
                                 Buffer* labels) {
    const EquationSystem model = equations_of(scenario);
    const Grid& grid = space.grid();
    const std::vector<RunField> all = scenario.run_fields();
    const Slab& own = space.pipeline().slab();
    Tessellations tessellations;
    std::optional<std::vector<int>> owners;  // Of the latest family, where it has a map of labels.
    std::string warning;
    const auto warn = [&](const std::string& line) {
        if (warning.find(line) == std::string::npos) warning += (warning.empty() ? "" : "\n") + line;
    };
    for (std::size_t field = 0; field < model.fields.size(); ++field) {
        const RunField& named = all[field];
        const bool is_slot = model.graph.sparse.holds(static_cast<int>(field));
        const auto write = [&](std::size_t start, const std::vector<double>& batch) {
            if (is_slot && named.number > 1 &&
                std::ranges::any_of(batch, [](double value) { return value != 0; }))
                refuse_dense_start(named);
            in_parallel(batch.size(), 1 << 18, [&](std::size_t i, std::size_t end) {
                for (; i < end; ++i) {
                    if (!std::isfinite(batch[i]) && space.is_inside(start + i))
                        refuse_value(all[field], grid, start + i);
                }
            });
            fields.write(batch, field * own.cells().count + start - own.cells().first);
        };
        if (named.number <= 1)
            owners = named.number == 1 ? owners_in_file(*named.family, grid) : std::nullopt;
        if (is_slot && named.number > (owners ? 1 : 2)) {
            fields.fill(0, field * own.cells().count, own.cells().count);
        } else if (owners && named.table->initial == named.family->initial) {
            std::vector<double> values(own.cells().count);
            for (std::size_t i = 0; i < values.size(); ++i)
                values[i] = Sampler::share_of((*owners)[own.cells().first + i], named.number - 1, is_slot);
            write(own.cells().first, values);
        } else if (const Source& source = all[field].table->initial; source.file.empty()) {
            initial_sampler(scenario, model, field, tessellations, space.pipeline().communicator())
                .run(write);
        } else if (source.contents.share) {
            write(own.cells().first, source.contents.own_planes());
        } else {
            Raster raster = values_for_grid("fields." + all[field].name + ".initial", source, grid);
            if (!raster.warning.empty())
                warn(source.file + ' ' + raster.warning +
                     (raster.is_grey ? " Give it levels, or a threshold." : ""));
            warn(stretch_warning(source, raster, grid));
            write(own.cells().first,
                  resized(std::move(raster), grid.size, {grid.axes - 1, own.planes.first, own.planes.count})
                      .values);
        }
        if (!is_slot || named.number > 1 || labels == nullptr) continue;
        const Sampler sampler = initial_sampler(scenario, model, field, tessellations);
        if (sampler.owners.size() > 1) refuse_dense_start(named);
        labels->clear();
        if (!owners && sampler.owners.empty()) continue;
        const std::vector<int>& members = owners ? *owners : *sampler.owners.begin()->second;
        auto numbers = zeros<std::vector<double>>(members.size());
        std::ranges::transform(members, numbers.begin(), [](int member) { return member + 1; });
        labels->write(numbers);
    }
    return warning;
}

std::vector<double> sample_initial_field(const Scenario& scenario, std::size_t field,
                                         std::span<const std::size_t> cells) {
    const EquationSystem model = equations_of(scenario);
    const Grid grid = grid_of(scenario);
    const RunField own = scenario.run_fields().at(field);
    Tessellations tessellations;
    const Sampler sampler = initial_sampler(scenario, model, field, tessellations);
    const Source& source = own.table->initial;
    std::vector<double> from_file;
    if (const auto owners = own.family == own.table ? owners_in_file(*own.family, grid) : std::nullopt) {
        for (const int owner : *owners)
            from_file.push_back(Sampler::share_of(owner, sampler.member, sampler.is_slot));
    } else if (!source.file.empty()) {
        from_file =
            resized(values_for_grid("fields." + own.name + ".initial", source, grid), grid.size).values;
    }
    const Outline::Flags inside =
        model.surface ? outline_of(scenario, model).inside : cells_in_mask(scenario, model);
    std::vector<double> values(cells.size(), NAN);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (!inside.empty() && !inside[cells[i]]) continue;
        if (from_file.empty()) {
            sampler.evaluate({&values[i], 1}, cells[i]);
        } else {
            values[i] = from_file[cells[i]];
        }
    }
    return values;
}

Outline::Flags cells_in_mask(const Scenario& scenario, const EquationSystem& model) {
    if (!scenario.mask.is_set()) return {};
    const Grid& grid = model.graph.grid();
    Outline::Flags inside;
    if (model.mask) {
        Sampler{*model.mask, model, grid, scenario.seed, -1}.run([&](std::size_t, const auto& batch) {
            for (const double value : batch) inside.push_back(value > 0 ? 1 : 0);
        });
    } else {
        Raster raster = values_for_grid("grid.mask", scenario.mask, grid);
        const auto [darkest, lightest] = raster.extremes();
        const double level = darkest < lightest ? (darkest + lightest) / 2 : 0;
        inside.resize(grid.cells());
        std::ranges::transform(resized(std::move(raster), grid.size).values, inside.begin(),
                               [&](double value) { return value > level ? 1 : 0; });
    }
    if (std::ranges::count(inside, 1) == 0) {
        throw KeyError("grid.mask",
                       "leaves no point of the grid inside. The domain is where the formula is above 0, "
                       "or where the image is light");
    }
    return inside;
}

}  // namespace spinodal
