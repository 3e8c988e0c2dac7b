#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <random>

#include "engine/device/fft/backends.hpp"
#include "engine/device/workbench/trial.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

/// Each cell is multiplied by a number of its own, and each mode replaced by the transform of that.
const std::string weighting = R"(
#include "kernels/device/fft/turn.cl"
#define MODE_ARGUMENTS global cplx* restrict spectra
#define MODE_PASSED spectra
#define CELL_ARGUMENTS real scale
#define CELL_PASSED scale
INLINE cplx fetch_mode(Mode mode, Turn* turn, MODE_ARGUMENTS) { return spectra[mode.index]; }
INLINE cplx visit_mode(Mode mode, cplx held, cplx transformed, Turn* turn, MODE_ARGUMENTS) {
    return turn->first ? held : (spectra[mode.index] = transformed);
}
INLINE void map_cell(index_t cell, real* u, Turn* turn, CELL_ARGUMENTS) {
    FOR_FIELDS(f) u[f] *= scale * (int)((cell + 3 * f) % 7 + 1);
}
)";

/// The self-check vouches for the plain transforms. Three chained cycles must then do what the host does.
void expect_right_cycles(const Workload& workload, const std::string& tuning) {
    SCOPED_TRACE(fmt::format("{}, walls {}, {} fields, {}", workload.grid.size_text(),
                             fmt::join(workload.grid.wall, " "), workload.fields, tuning));
    const Recipe recipe = plain_recipes(test_context()->device(), workload, "fused").front().with(tuning);
    const auto pipeline = make_raw_pipeline(test_context(), workload, recipe);
    pipeline->check();
    std::mt19937 random(1);
    std::vector<double> values(workload.fields * workload.grid.cells());
    for (double& value : values) value = std::uniform_real_distribution<float>(-1, 1)(random);
    Buffer fields = pipeline->make_field();
    Buffer spectra = pipeline->make_spectrum();
    fields.fill(NAN, 0, fields.size());
    pipeline->forward(fields, spectra);  // Nothing of a blow-up may stay behind in the padding.
    fields.write(values);
    pipeline->forward(fields, spectra);

    Pass pass = pipeline->build_pass({PassKind::loops,
                                      {workload.fields, workload.fields},
                                      "weighting.cl",
                                      {.files = {{"weighting.cl", weighting}}}});
    pipeline->run(pass.bind_modes(spectra).bind_cells(0.25), 3);
    pipeline->finish_inverse(fields);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::size_t weight = (i % workload.grid.cells() + 3 * (i / workload.grid.cells())) % 7 + 1;
        values[i] *= std::pow(0.25 * static_cast<double>(weight), 3);
    }
    EXPECT_LT(relative_error(fields.read(), values), workload.precision == Precision::fp32 ? 5e-6 : 1e-14);
}

const Workload odd_with_walls{{.axes = 2, .size = {45, 27, 1}, .wall = {true, true}}};
const Workload solid_pair{
    {.axes = 3, .size = {24, 20, 18}, .wall = {false, true, false}}, Precision::fp32, 2};

TEST(FusedShapes, TakeOddSizesWallsAndSeveralFields) {
    for (const Workload& workload : {odd_with_walls, solid_pair}) expect_right_cycles(workload, "");
}

TEST(FusedShapes, ThoseOfGpusWorkOnAnyDevice) {
    expect_right_cycles(odd_with_walls, "lanes=0 rows=4 columns=4");
    expect_right_cycles(solid_pair, "lanes=0 radix=4 rows=4 columns=8 tile_x=4 tile_y=1 by_row=1 split=1");
    expect_right_cycles({{.axes = 2, .size = {128, 64, 1}}},
                        "lanes=0 radix=32 rows=2 columns=2 tile_x=4 tile_y=4");
}

TEST(FusedShapes, TakeRadicesThatDoNotDivideThePointsOfAWorkItem) {
    expect_right_cycles({{.axes = 2, .size = {200, 128, 1}, .wall = {true, false}}},
                        "lanes=0 radix=2 rows=1 columns=2 split=1");
}

/// Two fields that shared a complex transform would share its round-off.
TEST(Transforms, ALargeFieldLeavesASmallOneAlone) {
    const std::vector<std::tuple<Workload, std::string, std::string>> cases{
        {{{.axes = 1, .size = {48, 1, 1}}, Precision::fp64, 4}, "vkfft", ""},
        {{{.axes = 1, .size = {21, 1, 1}, .wall = {true}}, Precision::fp32, 2}, "vkfft", ""},
        {{{.axes = 2, .size = {4, 3, 1}}, Precision::fp64, 2}, "vkfft", ""},
        {solid_pair, "fused", ""},
        {{odd_with_walls.grid, Precision::fp64, 2}, "fused", "lanes=0 rows=4 columns=4"}};
    for (const auto& [workload, backend, tuning] : cases) {
        const Recipe recipe = plain_recipes(test_context()->device(), workload, backend).front().with(tuning);
        const auto pipeline = make_raw_pipeline(test_context(), workload, recipe);
        const std::size_t cells = workload.grid.cells();
        const auto scale_at = [&](std::size_t i) { return i / cells % 3 == 0 ? 3e17 : 1; };
        std::vector<double> values(workload.fields * cells);
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = scale_at(i) * std::sin(i * i);
        Buffer fields = pipeline->make_field();
        Buffer spectra = pipeline->make_spectrum();
        fields.write(values);
        pipeline->forward(fields, spectra);
        fields.clear();
        pipeline->inverse(spectra, fields);
        double worst = 0;
        for (std::size_t i = 0; const double found : fields.read()) {
            worst = std::max(worst, std::abs(found - values[i]) / scale_at(i));
            ++i;
        }
        EXPECT_LT(worst, workload.precision == Precision::fp32 ? 1e-5 : 1e-13)
            << workload.grid.size_text() << ' ' << backend << ' ' << tuning;
    }
}

TEST(FusedShapes, AChainTakesUnequalAxes) {
    if (test_context()->device().platform != "NVIDIA CUDA") GTEST_SKIP() << "Only NVIDIA has the fences.";
    expect_right_cycles({{.axes = 2, .size = {48, 16, 1}, .wall = {false, true}}},
                        "lanes=0 radix=4 rows=1 columns=2 chain=1");
    expect_right_cycles({{.axes = 3, .size = {16, 20, 16}, .wall = {true, true, true}}, Precision::fp32},
                        "lanes=0 radix=4 rows=4 columns=8 tile_x=4 tile_y=1 by_row=1 chain=1");
}

/// For a GPU, with --gtest_also_run_disabled_tests.
class RandomShapes : public testing::TestWithParam<int> {};

TEST_P(RandomShapes, MakeRightCycles) {
    std::mt19937 random(GetParam());
    Workload workload{{.axes = 2 + GetParam() % 2},
                      random() % 2 == 0 ? Precision::fp32 : Precision::fp64,
                      random() % 3 == 0 ? 2 + random() % 7 : 1};
    for (int axis = 0; axis < workload.grid.axes; ++axis) {
        std::size_t& points = workload.grid.size.at(axis);
        for (points = 16 + random() % (workload.grid.axes == 2 ? 1500 : 120); !transforms_fast(points);)
            --points;
        workload.grid.wall.at(axis) = random() % 2 == 0;
    }
    if (GetParam() % 4 == 0) {
        workload.grid.size[1] = workload.grid.size[0];
        workload.grid.wall[1] = workload.grid.wall[0];
    }
    expect_right_cycles(workload, "");
}

INSTANTIATE_TEST_SUITE_P(DISABLED_Large, RandomShapes, testing::Range(0, 32));

}  // namespace

}  // namespace spinodal
