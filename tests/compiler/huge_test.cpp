#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

struct HugeRun {
    const char* name;
    std::vector<int> size;
    int fields;
    Overrides settings = {};
};

/// Coupled double wells. Their pattern repeats every 32 points, except along the last axis, so that an index
/// which wraps around finds other values.
Simulation tiled(const HugeRun& run, const std::vector<int>& size) {
    const bool is_flat = size.size() == 2;
    Overrides keys{fmt::format("grid.size=[{}]", fmt::join(size, ",")), "fft.precision=single",
                   "time.step=0.1",
                   fmt::format("definitions.along={} / {}", is_flat ? 'y' : 'z', size.back()),
                   fmt::format("definitions.tile=cos(pi * x / 16){}", is_flat ? "" : " * cos(pi * y / 8)")};
    std::string energy = "0";
    for (int i = 0; i < run.fields; ++i) {
        energy += fmt::format(" + (u{0}^2 - 1)^2 / 4 + u{0} * u{1} / 10", i, (i + 1) % run.fields);
        keys.push_back(
            fmt::format("fields.u{0}.initial=tile * (along * (1 - along) * (1 + along) + {0} / 10)", i));
        keys.push_back(fmt::format("measures.power{0}=u{0}^2 * along", i));
    }
    keys.push_back("model.free_energy=" + energy);
    return {test_context(), typed(keys + run.settings)};
}

class HugeGrids : public testing::TestWithParam<HugeRun> {};

/// For a GPU of 80 GB. The sizes are near or beyond what an index of 32 bits can reach.
TEST_P(HugeGrids, EvolveAsOneOfTheirTilesDoes) {
    const auto after_steps = [](const std::vector<int>& size) {
        Simulation simulation = tiled(GetParam(), size);
        simulation.advance(10);
        Sample sample = simulation.full_sample();
        for (const int points : size) sample.energy /= points;
        return sample;
    };
    std::vector<int> tile(GetParam().size.size(), 32);
    tile.back() = GetParam().size.back();
    const Sample expected = after_steps(tile);
    const Sample found = after_steps(GetParam().size);
    EXPECT_NEAR(found.energy / expected.energy, 1, 1e-5);
    for (int i = 0; i < GetParam().fields; ++i) {
        const std::string power = fmt::format("power{}", i);
        EXPECT_NEAR(found.measure(power) / expected.measure(power), 1, 1e-5) << i;
        EXPECT_NEAR(found.fields[i].min, expected.fields[i].min, 1e-5) << i;
        EXPECT_NEAR(found.fields[i].max, expected.fields[i].max, 1e-5) << i;
    }
}

const std::vector<int> cube{1024, 1024, 1024};

INSTANTIATE_TEST_SUITE_P(
    DISABLED_Large, HugeGrids,
    testing::Values(HugeRun{"TwoFields", cube, 2}, HugeRun{"FourFields", {1024, 1024, 864}, 4},
                    HugeRun{"ThreeFieldsOnVkfft", cube, 3, {"fft.backend=vkfft"}},
                    HugeRun{"OneField", {2048, 2048, 864}, 1},
                    HugeRun{"OneFieldOnVkfft", {2048, 1024, 1152}, 1, {"fft.backend=vkfft"}},
                    HugeRun{"Plane", {65536, 36864}, 1},
                    HugeRun{"Walls", {1024, 1024, 1152}, 2, {"grid.boundary=no-flux"}},
                    HugeRun{"WallsOnVkfft", cube, 1, {"grid.boundary=no-flux", "fft.backend=vkfft"}},
                    HugeRun{"Mobility", cube, 1, {"fields.u0.mobility=1 - u0^2 / 2"}}),
    [](const testing::TestParamInfo<HugeRun>& each) { return each.param.name; });

}  // namespace
}  // namespace spinodal
