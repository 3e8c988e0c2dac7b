#include <fftw3.h>
#include <gtest/gtest.h>

#include <random>

#include "engine/device/fft/backends.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

/// Against FFTW's DCT-II, with walls along every axis. tests/materials has the mixed boxes.
void expect_right_cosines(const Size3& size, Precision precision, std::size_t fields,
                          const std::string& backend = "auto") {
    const int axes = size[2] > 1 ? 3 : size[1] > 1 ? 2 : 1;
    const Grid grid{.axes = axes, .size = size, .wall = {true, axes > 1, axes > 2}};
    const auto pipeline = make_pipeline(test_context(), {grid, precision, fields}, backend);
    std::mt19937 random(7);
    std::vector<double> values(fields * grid.cells());
    for (double& value : values) value = std::uniform_real_distribution<float>(-1, 1)(random);

    std::vector<double> expected(values.size());
    const std::vector<int> sizes(size.rend() - axes, size.rend());
    const std::vector kinds(axes, FFTW_REDFT10);
    const int cells = static_cast<int>(grid.cells());
    fftw_plan plan =
        fftw_plan_many_r2r(axes, sizes.data(), static_cast<int>(fields), values.data(), nullptr, 1, cells,
                           expected.data(), nullptr, 1, cells, kinds.data(), FFTW_ESTIMATE);
    fftw_execute(plan);
    fftw_destroy_plan(plan);

    Buffer field = pipeline->make_field();
    Buffer spectrum = pipeline->make_spectrum();
    field.write(values);
    pipeline->forward(field, spectrum);
    const std::vector<double> found = spectrum.read();
    const double scale = static_cast<double>(cells) * (1 << axes);
    double error = 0;
    double total = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        const std::size_t at =
            2 *
            (i / grid.cells() * grid.cells() +
             pipeline->layout().index({i % size[0], i / size[0] % size[1], i / size[0] / size[1] % size[2]}));
        error += std::pow(found[at] * scale - expected[i], 2) + std::pow(found[at + 1] * scale, 2);
        total += expected[i] * expected[i];
    }
    const bool single = precision == Precision::fp32;
    EXPECT_LT(std::sqrt(error / total), single ? 1e-6 : 1e-14) << grid.size_text();
    std::printf("%s, %s: relative error %.1e\n", grid.size_text().c_str(), single ? "single" : "double",
                std::sqrt(error / total));

    field.clear();
    pipeline->inverse(spectrum, field);
    EXPECT_LT(largest_difference(field.read(), values), single ? 1e-5 : 1e-13) << grid.size_text();
}

TEST(CosineTransform, MatchesFftw) {
    expect_right_cosines({12, 10, 9}, Precision::fp64, 1);
    expect_right_cosines({37, 20, 1}, Precision::fp32, 3);
    expect_right_cosines({2, 3, 1}, Precision::fp64, 2);
    expect_right_cosines({45, 27, 1}, Precision::fp64, 1, "fused");
}

// For a GPU, with --gtest_also_run_disabled_tests.
TEST(CosineTransform, DISABLED_MatchesFftwOnLargeGrids) {
    for (const char* backend : {"fused", "vkfft"}) {
        expect_right_cosines({4096, 4096, 1}, Precision::fp32, 1, backend);
        expect_right_cosines({4096, 4096, 1}, Precision::fp64, 1, backend);
        expect_right_cosines({2048, 2048, 1}, Precision::fp64, 2, backend);
        expect_right_cosines({256, 256, 256}, Precision::fp32, 1, backend);
    }
    expect_right_cosines({5005, 101, 1}, Precision::fp64, 2);
    expect_right_cosines({100003, 1, 1}, Precision::fp64, 2);
}

}  // namespace
}  // namespace spinodal
