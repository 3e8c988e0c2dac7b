#include <fftw3.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <complex>
#include <random>

#include "engine/device/fft/backends.hpp"
#include "engine/device/fft/fused_pipeline.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

struct Case {
    Size3 size;
    Precision precision;
    std::string backend;
};

std::ostream& operator<<(std::ostream& stream, const Case& shown) {
    return stream << fmt::format("{}_{}x{}x{}_{}", shown.backend, shown.size[0], shown.size[1], shown.size[2],
                                 shown.precision == Precision::fp32 ? "single" : "double");
}

Grid grid_with(const Size3& size) {
    return {.axes = size[2] > 1 ? 3 : size[1] > 1 ? 2 : 1, .size = size};
}

/// The relative error of the forward transform of noise against FFTW's, and the largest of the round cycle.
void expect_right_transforms(Pipeline& pipeline) {
    const Size3& size = pipeline.grid().size;
    std::mt19937 random(7);
    std::vector<double> values(pipeline.grid().cells());
    for (double& value : values) value = std::uniform_real_distribution<float>(-1, 1)(random);

    const std::size_t half = size[0] / 2 + 1;
    std::vector<std::complex<double>> expected(half * size[1] * size[2]);
    fftw_plan plan =
        fftw_plan_dft_r2c_3d(static_cast<int>(size[2]), static_cast<int>(size[1]), static_cast<int>(size[0]),
                             values.data(), reinterpret_cast<fftw_complex*>(expected.data()), FFTW_ESTIMATE);
    fftw_execute(plan);
    fftw_destroy_plan(plan);

    Buffer field = pipeline.make_field();
    Buffer spectrum = pipeline.make_spectrum();
    field.write(values);
    pipeline.forward(field, spectrum);
    const std::vector<double> found = spectrum.read();
    double error = 0;
    double total = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        const std::size_t at =
            2 * pipeline.layout().index({i % half, i / half % size[1], i / half / size[1]});
        error += std::norm(std::complex(found[at], found[at + 1]) * static_cast<double>(values.size()) -
                           expected[i]);
        total += std::norm(expected[i]);
    }
    const bool single = pipeline.precision() == Precision::fp32;
    EXPECT_LT(std::sqrt(error / total), single ? 1e-6 : 1e-14);

    field.clear();
    pipeline.inverse(spectrum, field);
    EXPECT_LT(largest_difference(field.read(), values), single ? 1e-5 : 1e-13);
}

class Pipelines : public testing::TestWithParam<Case> {};

TEST_P(Pipelines, MatchFftw) {
    const auto pipeline =
        make_pipeline(test_context(), {grid_with(GetParam().size), GetParam().precision}, GetParam().backend);
    EXPECT_EQ(pipeline->recipe().backend, GetParam().backend);
    expect_right_transforms(*pipeline);
}

constexpr Precision fp32 = Precision::fp32;
constexpr Precision fp64 = Precision::fp64;

INSTANTIATE_TEST_SUITE_P(Small, Pipelines,
                         testing::Values(Case{{64, 64, 1}, fp64, "fused"}, Case{{256, 256, 1}, fp32, "fused"},
                                         Case{{4096, 96, 1}, fp32, "fused"}, Case{{45, 27, 1}, fp64, "fused"},
                                         Case{{24, 20, 18}, fp64, "fused"}, Case{{64, 64, 1}, fp64, "vkfft"},
                                         Case{{45, 27, 1}, fp64, "vkfft"}, Case{{32, 1, 1}, fp64, "vkfft"},
                                         Case{{12, 10, 9}, fp64, "vkfft"}, Case{{37, 20, 1}, fp32, "vkfft"}),
                         testing::PrintToStringParamName());

// For a GPU, with --gtest_also_run_disabled_tests.
INSTANTIATE_TEST_SUITE_P(
    DISABLED_Large, Pipelines,
    testing::Values(Case{{4096, 4096, 1}, fp32, "fused"}, Case{{4096, 4096, 1}, fp64, "fused"},
                    Case{{2048, 2048, 1}, fp32, "fused"}, Case{{512, 4096, 1}, fp64, "fused"},
                    Case{{8192, 8192, 1}, fp32, "fused"}, Case{{8192, 8192, 1}, fp64, "fused"},
                    Case{{1920, 1080, 1}, fp32, "fused"}, Case{{2187, 625, 1}, fp64, "fused"},
                    Case{{256, 256, 256}, fp32, "fused"}, Case{{512, 120, 1024}, fp64, "fused"},
                    Case{{100, 512, 512}, fp32, "fused"}, Case{{4096, 4096, 1}, fp64, "vkfft"},
                    Case{{256, 256, 256}, fp32, "vkfft"}, Case{{8192, 128, 1}, fp32, "vkfft"},
                    Case{{5005, 101, 1}, fp64, "vkfft"}, Case{{100003, 1, 1}, fp64, "vkfft"},
                    Case{{1 << 20, 1, 1}, fp64, "vkfft"}),
    testing::PrintToStringParamName());

TEST(FusedShapes, EverySizeHasOneOnAnH100AndEveryPowerOfTwoOnASmallGpu) {
    Device gpu{.name = {}, .platform = {}, .is_gpu = true, .local_memory = 48 << 10};
    for (std::size_t n = 16; n <= 8192; ++n) {
        if (!transforms_fast(n) || n == 6561) continue;  // 3⁸ would take 2187 work-items.
        gpu.largest_group = has_only_factors(n, {2}) && n <= 4096 ? 256 : 1024;
        for (const Size3& size : {Size3{n, n, 1}, {n, 16, 1}, {16, n, n}})
            EXPECT_TRUE(choose_fused_shape(gpu, {grid_with(size), fp32}) &&
                        choose_fused_shape(gpu, {grid_with(size), fp64}))
                << n;
    }
}

TEST(Backends, UntunedAutoTakesTheFusedKernelsWhereTheyApply) {
    EXPECT_EQ(make_pipeline(test_context(), {grid_with({64, 64, 1})})->recipe().backend, "fused");
    EXPECT_EQ(make_pipeline(test_context(), {grid_with({12, 10, 9})})->recipe().backend, "vkfft");
    EXPECT_THAT(complaint([] {
                    make_pipeline(test_context(), {grid_with({37, 20, 1})}, "fused");
                }),
                testing::HasSubstr("product of 2, 3 and 5"));
}

TEST(Backends, TheSelfCheckCatchesATransformThatIsSilentlyWrong) {
    struct Forgetful : FusedPipeline {
        using FusedPipeline::FusedPipeline;
        void run_cells(Kernel& kernel, const Launch& launch) override {
            if (launches++ != 1) FusedPipeline::run_cells(kernel, launch);
        }
        int launches = 0;
    };
    Forgetful pipeline(test_context(), {grid_with({64, 64, 1})}, {.tile_x = 4, .split = true});
    pipeline.prepare();
    EXPECT_THROW(pipeline.check(), std::runtime_error);
}

}  // namespace
}  // namespace spinodal
