#include "engine/analysis/morphology.hpp"

#include <gmock/gmock.h>

#include <random>

#include "engine/analysis/power_law.hpp"
#include "engine/io/raster/filters.hpp"
#include "engine/io/raster/threshold.hpp"
#include "engine/model/scenario/source.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using testing::DoubleEq;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

Droplets find_droplets(const FieldValues& field, std::optional<double> threshold, const std::string& phase) {
    const DeviceField on_device(test_context(), field.grid, field.values);
    Droplets found = find_droplets(on_device, threshold, phase);
    EXPECT_EQ(count_droplets(on_device, found), found.volumes.size());
    return found;
}

/// A cube of side 2 around the corner of the box, and one point in the middle.
FieldValues corner_and_speck(int axes, bool walls) {
    Grid grid{.axes = axes,
              .size = {8, 6, axes == 3 ? 6U : 1U},
              .length = {16, 6, axes == 3 ? 6.0 : 1.0},
              .wall = {walls, walls, walls}};
    FieldValues field{grid, std::vector<double>(grid.cells(), 3)};
    for (const std::size_t z : {std::size_t{0}, grid.size[2] - 1}) {
        for (const std::size_t corner : {0, 7, 40, 47}) field.values[z * 48 + corner] = -1;
    }
    field.values[grid.size[2] / 2 * 48 + 3 * 8 + 4] = -1;
    return field;
}

TEST(Droplets, JoinAcrossPeriodicEdgesButNotThroughWalls) {
    const Droplets flat = find_droplets(corner_and_speck(2, false), {}, "minority");
    EXPECT_THAT(flat.volumes, ElementsAre(8, 2));
    EXPECT_FALSE(flat.above);
    EXPECT_EQ(flat.threshold, 1);
    EXPECT_DOUBLE_EQ(flat.radii[0], std::sqrt(8 / std::numbers::pi));
    EXPECT_THAT(find_droplets(corner_and_speck(3, false), {}, "minority").volumes, ElementsAre(16, 2));
    EXPECT_EQ(find_droplets(corner_and_speck(2, true), {}, "minority").volumes.size(), 5);
    EXPECT_EQ(find_droplets(corner_and_speck(3, true), {}, "low").volumes.size(), 9);
    EXPECT_THAT(find_droplets(corner_and_speck(2, true), 0, "high").volumes, ElementsAre(86));
}

FieldValues drawn(std::size_t side, const std::function<double(int x, int y)>& value) {
    const auto length = static_cast<double>(side);
    FieldValues field{{.axes = 2, .size = {side, side, 1}, .length = {length, length, 1}}, {}};
    for (std::size_t i = 0; i < side * side; ++i)
        field.values.push_back(value(static_cast<int>(i % side), static_cast<int>(i / side)));
    return field;
}

TEST(Droplets, APieceThatWrapsRoundTheBoxIsNone) {
    const auto count = [](const std::function<double(int, int)>& value) {
        const Droplets found = find_droplets(drawn(32, value), 0.5, "high");
        return std::pair(found.volumes.size(), found.wrapping);
    };
    using Counts = std::pair<std::size_t, std::size_t>;
    EXPECT_EQ(count([](int x, int) { return x % 16 < 5; }), Counts(0, 2));
    EXPECT_EQ(count([](int x, int y) { return (x + y) % 32 < 3; }), Counts(0, 1));
    EXPECT_EQ(count([](int x, int y) { return y < 2 || std::hypot(x - 9, y - 9) < 3; }), Counts(1, 1));
    // It touches every column, but its ends miss each other.
    EXPECT_EQ(count([](int x, int y) { return std::abs(y - 4 - x / 2) < 2; }), Counts(1, 0));
    EXPECT_EQ(find_droplets(corner_and_speck(2, false), 0, "high").wrapping, 1);
}

TEST(Droplets, FewParticlesStandOutFromNoise) {
    for (const int particles : {1, 3, 12, 49}) {
        for (const double contrast : {120, -120}) {
            std::mt19937 random(2);
            std::normal_distribution<double> noise(130, 10);
            const FieldValues field = drawn(252, [&](int x, int y) {
                const bool inside =
                    y / 36 * 7 + x / 36 < particles && std::hypot(x % 36 - 18, y % 36 - 18) < 5;
                return std::round(noise(random) + (inside ? contrast : 0));
            });
            const Droplets found = find_droplets(field, {}, "minority");
            EXPECT_EQ(found.volumes, std::vector<double>(particles, 69));
            EXPECT_NEAR(found.threshold, 130 + contrast / 2, 2);
        }
    }
}

TEST(Droplets, AHotPixelIsNoPhase) {
    FieldValues field =
        drawn(256, [](int x, int y) { return (x % 32 < 20 && y % 32 < 20 ? 1 : 0) + 0.1 * std::sin(x * y); });
    field.values[25] = 500;
    EXPECT_NEAR(two_phase_threshold(field.values), 0.5, 0.02);
}

TEST(Histogram, OfAUniformFieldIsAsWideAsItsValue) {
    for (const double value : {3e-20, 3e20}) {
        const Histogram histogram =
            histogram_of(DeviceField(test_context(), {.size = {2, 1, 1}}, std::vector{value, value}), 3);
        EXPECT_THAT(histogram.counts, ElementsAre(0, 2, 0));
        EXPECT_DOUBLE_EQ(histogram.range.width(), value);
    }
}

TEST(Droplets, HolesBelongToNoPhaseAndAUniformFieldHasNone) {
    FieldValues field = corner_and_speck(2, false);
    field.values[0] = NAN;
    EXPECT_DOUBLE_EQ(find_droplets(field, {}, "minority").fraction, 4.0 / 47);
    EXPECT_THAT(histogram_of(DeviceField(test_context(), field.grid, field.values), 2).counts,
                ElementsAre(4, 43));
    std::ranges::fill(field.values, 0.3);
    field.values[5] += 1e-16;
    EXPECT_TRUE(find_droplets(field, {}, "minority").volumes.empty());
}

TEST(Profile, IsLinearBetweenPointsAndWrapsRound) {
    const FieldValues field = corner_and_speck(2, false);
    EXPECT_EQ(field.at({8, 3, 0}), -1);
    EXPECT_EQ(field.at({9, 3.5, 0}), 2);
    EXPECT_EQ(field.at({-1, 0, 0}), -1);
}

TEST(PowerLaw, DoesNotDependOnHowDenseTheRowsAre) {
    Series series;
    for (const double time : {0.0, 1.0, 2.0, 3.0, 100.0, 101.0, 102.0, 1e4})
        series.add(time, time <= 100 ? 2 * std::pow(time, 0.5) : 20 * std::cbrt(time / 100));
    const PowerLaw early = fit_power_law(series, {1.5, 80}).value();
    EXPECT_NEAR(early.exponent, 0.5, 1e-12);
    EXPECT_NEAR(early.amplitude, 2, 1e-12);
    EXPECT_NEAR(local_slope(series, 1000), 1.0 / 3, 1e-12);
    EXPECT_NEAR(fit_power_law(series, {1, 1e4}).value().exponent, 5.0 / 12, 1e-12);
    EXPECT_FALSE(fit_power_law(series, {100, 2e4}));
}

TEST(PowerLaw, ResamplingGivesTheNormalIntervalForManyValues) {
    std::vector<double> values(400);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = i % 2 == 0 ? 4 : 6;
    EXPECT_NEAR(estimate_of(values).error, 1 / std::sqrt(399), 1e-12);
    EXPECT_NEAR(resampled_interval(values).low, 5 - 1.96 / 20, 0.006);
    EXPECT_NEAR(resampled_interval(values).high, 5 + 1.96 / 20, 0.006);
}

TEST(FiniteSize, BeginsWhereTheLengthStaysOverAQuarterOfTheBox) {
    std::vector<Row> rows;
    for (const double length : {30, 10, 15, 17, 20})
        rows.push_back(
            {{.time = static_cast<double>(rows.size()), .fields = {{.length = length, .probes = {}}}}, {}});
    EXPECT_EQ(finite_size_time(rows, 0, {.axes = 2, .size = {8, 8, 1}, .length = {100, 64, 1}}), 3);
    EXPECT_FALSE(finite_size_time(rows, 0, {.axes = 2, .size = {8, 8, 1}, .length = {100, 100, 1}}));
}

TEST(Raster, IsCroppedMappedAndScaled) {
    const Raster ramp{.size = {4, 2, 1}, .values = {0, 1, 2, 3, 4, 5, 6, 7}};
    EXPECT_THAT((Source{.crop = {1, 1, 2, 1}}.prepare(ramp).values), ElementsAre(5, 6));
    EXPECT_THAT((Source{.crop = {0, 0, 3, 1}, .range = {1, -1}}.prepare(ramp).values), ElementsAre(1, 0, -1));
    EXPECT_THAT((Source{.levels = {2, 4}}.prepare(ramp).values), ElementsAre(0, 0, 0, 0.5, 1, 1, 1, 1));
    EXPECT_THAT((Source{.threshold = 5.5, .range = {3, 9}}.prepare(ramp).values),
                ElementsAre(3, 3, 3, 3, 3, 3, 9, 9));
    EXPECT_THROW((Source{.crop = {3, 0, 2, 1}}.prepare(ramp)), InputError);
    EXPECT_THAT(resized(ramp, {3, 1, 1}).values, Pointwise(DoubleNear(1e-14), {2.25, 3.5, 4.75}));
    EXPECT_THAT(resized({.size = {2, 1, 1}, .values = {0, 4}}, {4, 1, 1}).values,
                Pointwise(DoubleEq(), {0, 1, 3, 4}));
}

}  // namespace

}  // namespace spinodal
