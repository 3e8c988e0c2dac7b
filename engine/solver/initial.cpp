#include "engine/solver/initial.hpp"

#include <Random123/philox.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <thread>

namespace spinodal {
namespace {

double noise(std::uint64_t seed, std::uint64_t cell, std::uint32_t call) {
    const auto low = [](std::uint64_t bits) { return static_cast<std::uint32_t>(bits); };
    const auto bits =
        r123::Philox4x32()({{low(cell), low(cell >> 32), call, 0}}, {{low(seed), low(seed >> 32)}});
    const std::uint64_t whole = (std::uint64_t{bits[0]} << 32 | bits[1]) >> 11;
    return static_cast<double>(whole) * 0x1p-52 - 1;
}

std::array<double, 3> position(const Grid& grid, std::size_t cell) {
    const std::size_t row = cell / grid.size[0];
    return {grid.coordinate(0, cell % grid.size[0]), grid.coordinate(1, row % grid.size[1]),
            grid.coordinate(2, row / grid.size[1])};
}

void evaluate(std::span<double> values, std::size_t first_cell, const Model& model, const Grid& grid,
              std::int64_t seed) {
    std::vector<double> symbols(Model::coordinates);
    symbols.insert(symbols.end(), model.parameters.begin(), model.parameters.end());
    const std::size_t first_noise = symbols.size();
    symbols.resize(std::max<std::size_t>(first_noise, model.initial.symbol_count()));
    std::size_t cell = first_cell;
    for (double& value : values) {
        const auto point = position(grid, cell);
        std::copy(point.begin(), point.end(), symbols.begin());
        for (std::size_t i = first_noise; i < symbols.size(); ++i)
            symbols[i] = noise(seed, cell, i - first_noise);
        value = model.initial(symbols);
        ++cell;
    }
}

}  // namespace

void write_initial_field(Buffer& field, const Model& model, const Grid& grid, std::int64_t seed,
                         const std::string& key) {
    constexpr std::size_t cells_per_thread = 1 << 18;
    const std::size_t cells_per_slab = cells_per_thread * std::max(1U, std::thread::hardware_concurrency());
    std::vector<double> slab;
    for (std::size_t start = 0; start < grid.cells(); start += cells_per_slab) {
        slab.resize(std::min(cells_per_slab, grid.cells() - start));
        std::vector<std::jthread> threads;
        for (std::size_t at = 0; at < slab.size(); at += cells_per_thread) {
            const auto part = std::span(slab).subspan(at, std::min(cells_per_thread, slab.size() - at));
            threads.emplace_back([&, part, at] { evaluate(part, start + at, model, grid, seed); });
        }
        threads.clear();

        const auto bad =
            std::find_if(slab.begin(), slab.end(), [](double value) { return !std::isfinite(value); });
        if (bad != slab.end()) {
            const auto [x, y, z] = position(grid, start + (bad - slab.begin()));
            throw KeyError(key,
                           fmt::format("is not a finite number at x = {:g}, y = {:g}, z = {:g}. Look for a "
                                       "division by zero, or a root or logarithm of a negative number",
                                       x, y, z));
        }
        field.write(slab, start);
    }
}

}  // namespace spinodal
