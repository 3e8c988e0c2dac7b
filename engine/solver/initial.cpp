#include "engine/solver/initial.hpp"

#include <Random123/philox.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <thread>

#include "engine/scenario/keys.hpp"
#include "engine/scenario/stencil.hpp"

namespace spinodal {
namespace {

double noise(std::uint64_t seed, std::uint64_t cell, std::uint32_t call, std::uint32_t stream) {
    const auto low = [](std::uint64_t bits) { return static_cast<std::uint32_t>(bits); };
    const auto bits =
        r123::Philox4x32()({{low(cell), low(cell >> 32), call, stream}}, {{low(seed), low(seed >> 32)}});
    const std::uint64_t whole = (std::uint64_t{bits[0]} << 32 | bits[1]) >> 11;
    return static_cast<double>(whole) * 0x1p-52 - 1;
}

/// A formula of a place, over a grid.
struct Sampler {
    const Formula& formula;
    const Model& model;
    const Grid& grid;
    std::int64_t seed;
    std::size_t stream;

    void evaluate(std::span<double> values, std::size_t cell) const {
        std::vector<double> symbols(Model::coordinates);
        symbols.insert(symbols.end(), model.parameters.begin(), model.parameters.end());
        const std::size_t first_noise = symbols.size();
        symbols.resize(std::max<std::size_t>(first_noise, formula.symbol_count()));
        for (double& value : values) {
            std::ranges::copy(grid.position(cell), symbols.begin());
            for (std::size_t i = first_noise; i < symbols.size(); ++i)
                symbols[i] = noise(seed, cell, i - first_noise, stream);
            value = formula(symbols);
            ++cell;
        }
    }

    /// In slabs, so that a large grid needs little memory on the host.
    void run(const std::function<void(std::size_t start, const std::vector<double>& slab)>& take) const {
        constexpr std::size_t cells_per_thread = 1 << 18;
        const std::size_t cells_per_slab =
            cells_per_thread * std::max(1U, std::thread::hardware_concurrency());
        std::vector<double> slab;
        for (std::size_t start = 0; start < grid.cells(); start += cells_per_slab) {
            slab.resize(std::min(cells_per_slab, grid.cells() - start));
            std::vector<std::jthread> threads;
            for (std::size_t at = 0; at < slab.size(); at += cells_per_thread) {
                const auto part = std::span(slab).subspan(at, std::min(cells_per_thread, slab.size() - at));
                threads.emplace_back([this, part, first = start + at] { evaluate(part, first); });
            }
            threads.clear();
            take(start, slab);
        }
    }
};

[[noreturn]] void refuse_value(const std::string& key, const Grid& grid, std::size_t cell) {
    const auto [x, y, z] = grid.position(cell);
    throw KeyError(key, fmt::format("is not a finite number at x = {:g}, y = {:g}, z = {:g}. Look for a "
                                    "division by zero, or a root or logarithm of a negative number",
                                    x, y, z));
}

}  // namespace

void write_initial_fields(Buffer& fields, const Scenario& scenario, const Space& space) {
    const Model model(scenario);
    const Grid& grid = space.grid();
    for (std::size_t field = 0; field < model.fields.size(); ++field) {
        Sampler{model.fields[field].initial, model, grid, scenario.seed, field}.run(
            [&](std::size_t start, const auto& slab) {
                for (std::size_t i = 0; i < slab.size(); ++i) {
                    if (!std::isfinite(slab[i]) && space.is_inside(start + i))
                        refuse_value(field_key(scenario.fields[field], "initial"), grid, start + i);
                }
                fields.write(slab, field * grid.cells() + start);
            });
    }
}

std::vector<bool> cells_inside(const Scenario& scenario, const Grid& grid) {
    if (!scenario.mask.is_set()) return {};
    const Model model(scenario);
    std::vector<bool> inside;
    if (model.mask) {
        Sampler{*model.mask, model, grid, scenario.seed, Scenario::most_fields}.run(
            [&](std::size_t, const auto& slab) {
                for (const double value : slab) inside.push_back(value > 0);
            });
    } else {
        const std::vector<bool> plane = read_stencil(scenario.mask.file, grid.size[0], grid.size[1]);
        for (std::size_t z = 0; z < grid.size[2]; ++z)
            inside.insert(inside.end(), plane.begin(), plane.end());
    }
    if (std::ranges::count(inside, true) == 0) {
        throw KeyError("grid.mask",
                       "leaves no point of the grid inside. The domain is where the formula is above 0, "
                       "or where the image is light");
    }
    return inside;
}

}  // namespace spinodal
