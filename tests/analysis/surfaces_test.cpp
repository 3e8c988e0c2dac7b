#include "engine/analysis/surfaces.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <map>

#include "tests/support/dice.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

DeviceField field_on(const Grid& grid, const std::function<double(double, double, double)>& value) {
    std::vector<double> values;
    for (std::size_t cell = 0; cell < grid.cells(); ++cell)
        values.push_back(std::apply(value, grid.position(cell)));
    return {test_context(), grid, values};
}

const Grid box{3, {48, 40, 32}, {48, 48, 48}, {-24, -24, -24}};

TEST(Surfaces, KnownShapesHaveTheirAreasAndEulerCharacteristics) {
    constexpr double pi = std::numbers::pi;
    const auto expect = [](const DeviceField& field, double area, int euler) {
        EXPECT_NEAR(interface_area(field, {}), area, 0.01 * area);
        EXPECT_EQ(euler_characteristic(field, {}), euler);
    };
    const auto torus = [](double x, double y, double z) { return 6 - std::hypot(std::hypot(x, y) - 14, z); };
    expect(field_on(box, [](double x, double y, double z) { return 15 - std::hypot(x, y, z); }), 4 * pi * 225,
           1);
    expect(field_on(box, [](double x, double y, double z) { return 4 - std::abs(15 - std::hypot(x, y, z)); }),
           4 * pi * (11 * 11 + 19 * 19), 2);
    expect(field_on(box, torus), 4 * pi * pi * 14 * 6, 0);

    // The gyroid's cubic cell has genus 5, and an area of 3.0917 for a side of 1.
    const Grid cell{3, {48, 48, 48}, {2 * pi, 2 * pi, 2 * pi}, {0.1, 0.2, 0.3}};
    expect(field_on(cell, [](double x, double y,
                             double z) { return sin(x) * cos(y) + sin(y) * cos(z) + sin(z) * cos(x); }),
           3.0917 * 4 * pi * pi, -4);

    Grid flat{2, {64, 32, 1}, {64, 48, 1}};
    const auto band = [](double x, double, double) { return 10.3 - std::abs(x - 30); };
    expect(field_on(flat, band), 2 * 48, 0);
    flat.wall = {true, true, false};
    expect(field_on(flat, band), 2 * 48, 1);
    expect(field_on(flat, [](double x, double y, double) { return 20 - std::hypot(x, y); }), pi * 10, 1);
    expect(field_on({1, {64, 1, 1}, {64, 1, 1}}, band), 2, 1);
}

TEST(Surfaces, ThatOfNoiseWithHolesIsClosed) {
    Dice dice;
    Grid grid{3, {17, 16, 15}, {17, 16, 15}};
    grid.wall = {true, true, true};
    const DeviceField field = field_on(grid, [&](double, double, double) {
        return dice.chance(0.05) ? NAN : dice.chance(0.05) ? 0 : dice.between(-1, 1);
    });
    using Vertex = std::array<float, 3>;
    std::map<std::pair<Vertex, Vertex>, int> sides;
    Isosurface(field, {}).read([&](std::string_view records) {
        for (; !records.empty(); records.remove_prefix(Isosurface::record_size)) {
            std::array<Vertex, 3> triangle{};
            std::memcpy(triangle.data(), records.data() + sizeof(Vertex), sizeof(triangle));
            for (int i = 0; i < 3; ++i) ++sides[{triangle.at(i), triangle.at((i + 1) % 3)}];
        }
    });
    for (const auto& [side, count] : sides)
        ASSERT_TRUE(count == 1 && sides.contains({side.second, side.first}));
    EXPECT_GT(sides.size(), grid.cells());
}

}  // namespace
}  // namespace spinodal
