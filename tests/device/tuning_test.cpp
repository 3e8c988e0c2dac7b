#include "engine/device/fft/tuning.hpp"

#include <gmock/gmock.h>

#include "engine/device/fft/backends.hpp"
#include "resources/embedded.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

const Device gpu{.name = {}, .platform = {}, .is_gpu = true, .local_memory = 48 << 10, .largest_group = 1024};
const Workload square{{.axes = 2, .size = {2048, 2048, 1}}};

TEST(Recipe, ItsTextGivesItBack) {
    for (const Recipe& plain : plain_recipes(gpu, square)) {
        for (const std::string& change : plain.alternatives()) {
            const Recipe changed = plain.with(change);
            EXPECT_THAT(changed.tuning(), HasSubstr(change));
            EXPECT_EQ(Recipe{plain.backend}.with(changed.tuning()), changed);
        }
    }
    EXPECT_EQ(Recipe{"vkfft"}.with("radix=8"), Recipe{"vkfft"});
    EXPECT_THAT(complaint([] { simulate({"fft.tuning=radix=7"}); }),
                AllOf(HasSubstr("fft.tuning"), HasSubstr("4, 8, 16")));
    EXPECT_THAT(complaint([] { simulate({"fft.tuning=fast"}); }), HasSubstr("radix, rows"));
}

TEST(Tuning, GathersChangesThatHelpAndSkipsThoseThatFail) {
    const Recipe winner = search_recipes(gpu, square, INFINITY, [](const Recipe& recipe) {
        if (recipe.shape.tiles_by_row) throw std::runtime_error("The driver rejects it.");
        const FusedShape& shape = recipe.shape;
        return (recipe.is_fused() ? 1.0 : 2.0) - (shape.values == 8 ? 0.2 : 0) -
               (shape.tile_x == 8 ? 0.1 : 0) - (shape.split ? 0.01 : 0);
    });
    EXPECT_EQ(winner, plain_recipes(gpu, square).front().with("radix=8 tile_x=8"));
}

TEST(Tuning, TakesVkfftAndItsOptionsWhereTheyWin) {
    const auto seconds = [](const Recipe& recipe) {
        return recipe.is_fused() ? 3 : recipe.options.threads == 64 ? 1 : 2;
    };
    EXPECT_EQ(search_recipes(gpu, square, INFINITY, seconds), Recipe{"vkfft"}.with("threads=64"));
    int timed = 0;
    EXPECT_TRUE(search_recipes(gpu, square, -1, [&](const Recipe&) { return ++timed; }).is_fused());
    EXPECT_EQ(timed, 1);
}

TEST(Tuning, KeepsTheFusedKernelsWhereOnlyTheirChainFails) {
    Device nvidia = gpu;
    nvidia.platform = "NVIDIA CUDA";
    const Workload small{{.axes = 2, .size = {256, 256, 1}}};
    const Recipe plain = plain_recipes(nvidia, small).front();
    ASSERT_TRUE(plain.shape.chained);
    EXPECT_EQ(search_recipes(nvidia, small, INFINITY,
                             [](const Recipe& recipe) {
                                 if (recipe.shape.chained) throw std::runtime_error("The driver rejects it.");
                                 return recipe.is_fused() ? 1 : 2;
                             }),
              plain.with("chain=0"));
    nvidia.compute_capability = 6;
    EXPECT_EQ(plain_recipes(nvidia, small).front(), plain.with("chain=0"));
}

TEST(Tuning, ItsKeyHoldsEveryKernel) {
    const std::string key = tuning_key(square);
    for (const char* name : {"butterflies", "gpu/axis", "gpu/chain", "gpu/middle", "cpu/rows", "cpu/columns",
                             "cpu/middle", "plain_pass"})
        EXPECT_NE(key.find(embedded(std::string("kernels/device/fft/") + name + ".cl")), std::string::npos)
            << name;
}

TEST(Devices, OneWithoutOpenCl12ComesLast) {
    Device old = gpu;
    old.is_too_old = true;
    EXPECT_EQ(choose_device({old, {.number = 1, .name = {}, .platform = {}}}).number, 1);
    EXPECT_THAT(complaint([&] { Context{old}; }),
                AllOf(HasSubstr("lacks OpenCL 1.2"), HasSubstr("RUSTICL_ENABLE")));
}

TEST(Tuning, ASettingThatDoesNotSuitTheGridGivesWay) {
    const Simulation simulation =
        simulate({"fft.backend=fused",
                  test_context()->device().is_gpu ? "fft.tuning=lanes=4" : "fft.tuning=lanes=0 chain=1"});
    EXPECT_EQ(simulation.resolved().tuning, simulate({"fft.backend=fused"}).resolved().tuning);
}

/// For a GPU, with --gtest_also_run_disabled_tests: each passes its self-check, and steps like the plain one.
class EveryAlternative : public testing::TestWithParam<std::tuple<const char*, const char*, const char*>> {};

TEST_P(EveryAlternative, StepsAlike) {
    const auto [size, precision, backend] = GetParam();
    const Overrides settings{std::string("grid.size=") + size, std::string("fft.precision=") + precision,
                             std::string("fft.backend=") + backend};
    Simulation plain = simulate(settings);
    plain.advance(20);
    const Recipe first = plain.pipeline().recipe();
    for (const std::string& change : first.alternatives()) {
        const Workload workload{plain.pipeline().grid(), plain.pipeline().precision()};
        if (first.with(change) == first || !first.with(change).suits(test_context()->device(), workload))
            continue;
        Simulation changed = simulate(settings + Overrides{"fft.tuning=" + change});
        changed.advance(20);
        EXPECT_EQ(changed.resolved().tuning, first.with(change).tuning());
        EXPECT_LT(largest_difference(changed.fields().read(), plain.fields().read()),
                  workload.precision == Precision::fp32 ? 1e-6 : 1e-14)
            << change;
    }
}

INSTANTIATE_TEST_SUITE_P(
    DISABLED_Large, EveryAlternative,
    testing::Combine(testing::Values("[256,256]", "[1024,1024]", "[4096,4096]", "[128,128,128]"),
                     testing::Values("single", "double"), testing::Values("fused", "vkfft")));

}  // namespace

}  // namespace spinodal
