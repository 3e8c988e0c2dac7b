#include "engine/device/workbench/workbench.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <complex>
#include <random>

#include "engine/device/workbench/problem.hpp"
#include "engine/device/workbench/trial.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using enum Transform::Type;
using testing::HasSubstr;

TEST(Trial, IsTheSumThatDefinesTheTransform) {
    const Trial trial(Transform{{5, 3, 1}, 2});
    std::complex<double> sum;
    for (int j = 0; j < 15; ++j) {
        const int row = j / 5;
        sum += std::complex(trial.input[30 + 2 * j], trial.input[31 + 2 * j]) *
               std::polar(1.0, -2 * std::numbers::pi * (j % 5 * 2 / 5.0 + row / 3.0));
    }
    EXPECT_LT(std::abs(sum - std::complex(trial.output[30 + 2 * 7], trial.output[31 + 2 * 7])), 1e-14);
}

/// Returns the names of those that could not run. The classic kernels take any size without compiling.
std::vector<std::string> expect_right_variants(const Transform& transform, bool only_classic) {
    const Trial trial(transform, transform.batch);
    FftProblem problem(test_context(), transform, trial.input);
    std::vector<std::string> missing;
    for (const Variant& variant : all_variants()) {
        if (variant.algorithm > (only_classic ? Variant::Algorithm::stockham : Variant::Algorithm::vkfft))
            continue;
        try {
            const Contestant contestant = problem.prepare(variant);
            contestant.run();
            contestant.collect();
            EXPECT_LT(relative_error(problem.output().read(), trial.output),
                      transform.precision == Precision::fp32 ? 1e-5 : 1e-13)
                << variant.name << ", " << transform.batch << " × " << transform.size[0] << ", type "
                << static_cast<int>(transform.type);
        } catch (const Unavailable&) {
            missing.push_back(variant.name);
        }
    }
    return missing;
}

class Variants : public testing::TestWithParam<Precision> {};

TEST_P(Variants, MatchFftwAtRandomSizesAndBatches) {
    std::mt19937 random(real_bytes(GetParam()));
    for (const Transform::Type type : {c2c, r2c, c2r}) {
        for (const std::size_t bits : {3UL, 4 + random() % 3, 7 + random() % 4}) {
            const bool all = bits == 3 ? type == r2c : bits >= 7;
            EXPECT_THAT(
                expect_right_variants({{1UL << bits, 1, 1}, 1 + random() % 70, type, GetParam()}, !all),
                testing::IsEmpty());
        }
    }
}

TEST_P(Variants, OnlyThoseInLocalMemoryFindATransformTooLong) {
    const std::size_t size = std::bit_ceil(test_context()->device().local_memory) / 4;
    EXPECT_THAT(expect_right_variants({{size, 1, 1}, 1, c2c, GetParam()}, true),
                AllOf(testing::SizeIs(8), Each(HasSubstr("local"))));
}

INSTANTIATE_TEST_SUITE_P(Both, Variants, testing::Values(Precision::fp32, Precision::fp64));

class EverySize : public testing::TestWithParam<std::tuple<int, Precision>> {};

TEST_P(EverySize, MatchesFftw) {
    const auto [bits, precision] = GetParam();
    std::mt19937 random(bits);
    for (const Transform::Type type : {c2c, r2c, c2r}) {
        EXPECT_THAT(
            expect_right_variants(
                {{1UL << bits, 1, 1}, 1 + random() % std::max(1, (1 << 20) >> bits), type, precision}, false),
            Each(AnyOf(HasSubstr("local"), HasSubstr("high-radix"))));
    }
}

// For a GPU, with --gtest_also_run_disabled_tests.
INSTANTIATE_TEST_SUITE_P(DISABLED_Large, EverySize,
                         testing::Combine(testing::Range(3, 25),
                                          testing::Values(Precision::fp32, Precision::fp64)));

TEST(Contest, StopsBetweenVariantsAndKeepsWhatItHas) {
    std::stop_source stop;
    const Observer observer{.progress =
                                [&](const Progress& progress) {
                                    if (progress.share > 0) stop.request_stop();
                                },
                            .stop = stop.get_token()};
    const Standings standings = run_contest(test_context(), {64, 5}, observer);
    ASSERT_EQ(standings.rows.size(), 2);
    const Standing& row = standings.rows[1];
    EXPECT_DOUBLE_EQ(row.gigabytes_per_second * row.microseconds * 1000, 64 * 5 * 16 * 2);
    EXPECT_LE(standings.winner()->microseconds, row.microseconds);
}

}  // namespace

}  // namespace spinodal
