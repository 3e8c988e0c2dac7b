#include "engine/device/fft/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <bit>
#include <random>

#include "engine/device/workbench/trial.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using enum Transform::Type;
using enum PlanError::Cause;

constexpr double untouched = 77;

std::size_t pick(std::mt19937& random, std::size_t least, std::size_t most) {
    return least + random() % (most - least + 1);
}

/// The axes in any order, with gaps after elements, rows and arrays.
Placement random_placement(std::mt19937& random, const Side& side) {
    std::array order{0, 1, 2, 3};
    for (std::size_t i = 3; i > 0; --i) std::swap(order.at(i), order.at(pick(random, 0, i)));
    Placement placement{};
    std::size_t stride = pick(random, 1, 2);
    for (const int axis : order) {
        placement.at(axis) = stride;
        if (side.extent.at(axis) > 1) stride = stride * side.extent.at(axis) + pick(random, 0, 3);
    }
    return placement;
}

/// Where each number of a packed array lies on that side.
std::vector<std::size_t> places_of(const Side& side) {
    std::vector<std::size_t> places;
    for (std::size_t element = 0; element < side.elements(); ++element) {
        std::size_t place = 0;
        for (std::size_t axis = 0, rest = element; axis < 4; rest /= side.extent.at(axis++))
            place += rest % side.extent.at(axis) * side.placement.at(axis);
        for (std::size_t part = 0; part < side.width; ++part) places.push_back(place * side.width + part);
    }
    return places;
}

void expect_result(Plan& plan, const Queue& queue, const Transform& transform, Direction direction,
                   const std::vector<double>& given, const std::vector<double>& expected) {
    const std::size_t size = std::max(transform.input().reach(), transform.output().reach()) + 5;
    std::vector<double> placed(size, untouched);
    auto next = given.begin();
    for (const std::size_t place : places_of(transform.input())) placed[place] = *next++;
    Buffer input(queue, transform.precision, size);
    Buffer other(queue, transform.precision, size);
    input.write(placed);
    other.fill(untouched, 0, size);
    placed = input.read();

    Buffer& output = transform.in_place ? input : other;
    plan.execute(input, output, direction);
    std::vector<double> rest = output.read();
    std::vector<double> found;
    for (const std::size_t place : places_of(transform.output()))
        found.push_back(std::exchange(rest[place], untouched));
    EXPECT_LT(relative_error(found, expected), transform.precision == Precision::fp32 ? 1e-5 : 1e-13);
    if (transform.in_place) return;
    EXPECT_EQ(std::ranges::count(rest, untouched), size);
    EXPECT_TRUE(input.read() == placed);
}

/// In a work area of exactly the size that the plan asks for, with a guard behind it.
void expect_right(const Transform& transform, const Trial& trial, const PlanOptions& options = {}) {
    SCOPED_TRACE(fmt::format("size {}, batch {}, type {}, {} bytes, in place {}, from {} to {}",
                             fmt::join(transform.size, "×"), transform.batch,
                             static_cast<int>(transform.type), real_bytes(transform.precision),
                             transform.in_place, fmt::join(transform.input().placement, " "),
                             fmt::join(transform.output().placement, " ")));
    const Queue queue = test_context()->make_queue();
    Plan plan(test_context(), queue, transform, options);
    EXPECT_GE(Plan::estimate_work_size(test_context()->device(), transform, options), plan.work_size());
    Buffer work(queue, transform.precision, plan.work_size() + 4096);
    work.fill(untouched, 0, work.size());
    plan.set_work_area(work);

    expect_result(plan, queue, transform, transform.type == c2r ? Direction::inverse : Direction::forward,
                  trial.input, trial.output);
    if (transform.type == c2c) {
        std::vector<double> scaled = trial.input;
        for (double& value : scaled)
            value *= static_cast<double>(transform.size[0] * transform.size[1] * transform.size[2]);
        expect_result(plan, queue, transform, Direction::inverse, trial.output, scaled);
    }
    EXPECT_EQ(std::ranges::count(work.read(plan.work_size(), 4096), untouched), 4096);
}

/// Every type, in and out of place, with default and with random placements.
void expect_every_kind(std::mt19937& random, Transform transform) {
    for (const Transform::Type type : {c2c, r2c, c2r}) {
        transform.type = type;
        const Trial trial(transform, random());
        for (const int kind : {0, 1, 2, 3, 4, 5}) {
            transform.in_place = kind >= 4;
            Transform placed = transform;
            if (kind % 2 == 1) placed.input_placement = random_placement(random, transform.input());
            if (kind == 2 || kind == 3 || kind == 5)
                placed.output_placement = random_placement(random, transform.output());
            expect_right(placed, trial);
        }
    }
}

/// A third are powers of two, a third have small factors, and a third are anything.
std::size_t random_length(std::mt19937& random, std::size_t most) {
    std::size_t length = pick(random, most / 3 + 1, most);
    const std::size_t kind = pick(random, 0, 2);
    while (kind < 2 && !(kind == 0 ? has_only_factors(length, {2}) : Vkfft::is_smooth(length))) --length;
    return length;
}

/// The number picks the rank, the precision and the seed. From 6 on, the transforms are large.
class RandomPlans : public testing::TestWithParam<int> {};

TEST_P(RandomPlans, MatchFftw) {
    const int rank = GetParam() % 3 + 1;
    std::mt19937 random(GetParam());
    Transform transform{.batch = pick(random, 1, 4),
                        .precision = GetParam() % 2 == 0 ? Precision::fp32 : Precision::fp64};
    std::size_t bits = GetParam() < 6 ? 0 : pick(random, 10, 19);
    for (int axis = 0; axis < rank; ++axis) {
        const std::size_t own = bits == 0          ? 0
                                : axis == rank - 1 ? bits
                                                   : pick(random, 1, bits - (rank - axis - 1));
        transform.size.at(axis) = random_length(random, own == 0 ? 48 / rank : 2UL << own);
        bits -= own;
    }
    expect_every_kind(random, transform);
}

INSTANTIATE_TEST_SUITE_P(Small, RandomPlans, testing::Range(0, 6));
// For a GPU, with --gtest_also_run_disabled_tests.
INSTANTIATE_TEST_SUITE_P(DISABLED_Large, RandomPlans, testing::Range(6, 66));

TEST(Plan, TakesTheShortestRowsAndRealOnesByWayOfComplex) {
    std::mt19937 random(1);
    expect_every_kind(random, {.batch = 3});
    expect_every_kind(random, {{2, 1, 1}, 3});
    for (const Transform::Type type : {r2c, c2r}) {
        const Transform transform{{3, 2, 1}, 2, type};
        expect_right(transform, Trial(transform), {.through_complex = true});
    }
}

TEST(Plan, ALongTransformWorksInTheCallersAreaBesideItsStage) {
    const std::size_t size = std::bit_ceil(test_context()->device().local_memory) / 2;
    Transform transform{{size, 1, 1}};
    transform.output_placement = {2, 0, 0, 0};
    EXPECT_EQ(Plan(test_context(), test_context()->make_queue(), transform).work_size(), 4 * size);
    expect_right(transform, Trial(transform));
}

TEST(Plan, RunsOnTheQueueThatItIsGiven) {
    const Queue held = test_context()->make_queue();
    const Queue free = test_context()->make_queue();
    Plan plan(test_context(), held, {{2, 1, 1}, 3, r2c});
    Buffer input(free, Precision::fp64, 6);
    Buffer output(free, Precision::fp64, 12);
    input.write(std::vector<double>{1, 2, 3, 5, 8, 13});
    cl::UserEvent gate(test_context()->handle());
    const std::vector<cl::Event> waits{gate};
    held.handle().enqueueBarrierWithWaitList(&waits);
    plan.set_queue(free);
    plan.execute(input, output);
    EXPECT_THAT(output.read(), testing::ElementsAre(3, 0, -1, 0, 8, 0, -2, 0, 21, 0, -5, 0));
    gate.setStatus(CL_COMPLETE);
    held.finish();
}

std::optional<PlanError::Cause> cause_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const PlanError& error) {
        return error.cause();
    }
    return std::nullopt;
}

TEST(Plan, EachMistakeHasItsOwnCause) {
    const Queue queue = test_context()->make_queue();
    const auto planning = [&](const Transform& transform) {
        return cause_of([&] { const Plan plan(test_context(), queue, transform); });
    };
    EXPECT_EQ(planning({{0, 1, 1}}), invalid_size);
    EXPECT_EQ(planning({{1UL << 32, 1UL << 32, 1}}), invalid_size);
    EXPECT_EQ(planning({{1UL << 40, 1, 1}}), out_of_memory);
    EXPECT_EQ(planning({.size = {8, 1, 1}, .batch = 2, .output_placement = Placement{1, 0, 0, 7}}),
              invalid_placement);
    EXPECT_EQ(planning({.size = {8, 1, 1}, .input_placement = Placement{~0UL, 0, 0, 0}}), invalid_placement);

    Plan plan(test_context(), queue, {{2, 1, 1}, 3, r2c});
    Buffer input(queue, Precision::fp64, 6);
    Buffer output(queue, Precision::fp64, 12);
    Buffer single(queue, Precision::fp32, 12);
    EXPECT_EQ(cause_of([&] { plan.execute(input, output, Direction::inverse); }), wrong_direction);
    EXPECT_EQ(cause_of([&] { plan.execute(output); }), wrong_buffer);
    EXPECT_EQ(cause_of([&] { plan.execute(output, input); }), wrong_buffer);
    EXPECT_EQ(cause_of([&] { plan.execute(input, single); }), wrong_buffer);
    EXPECT_EQ(cause_of([&] { plan.set_work_area({queue, Precision::fp64, 0}); }), std::nullopt);
    EXPECT_EQ(cause_of([&] {
                  Plan(test_context(), queue, {{2, 1, 1}, 3, c2r}).set_work_area(input);
              }),
              small_work_area);
    EXPECT_EQ(cause_of([&] { plan.set_queue(Context(test_context()->device()).make_queue()); }), wrong_queue);
    EXPECT_THAT(Plan::library(), testing::MatchesRegex("VkFFT 1\\.[0-9]+\\.[0-9]+"));
}

TEST(Plan, EstimatesBeyondThirtyTwoBits) {
    const Transform transform{{4096, 4096, 4096}, 2, c2r};
    EXPECT_GE(Plan::estimate_work_size(test_context()->device(), transform), 2UL * 4098 * 4096 * 4096);
}

TEST(Buffer, DISABLED_IsFilledToItsEndBeyondEightGibibytes) {
    for (const auto& [precision, bits] : {std::pair{Precision::fp64, 30},
                                          {Precision::fp32, 31},
                                          {Precision::fp32, 32},
                                          {Precision::fp64, 31}}) {
        SCOPED_TRACE(bits);
        const std::size_t edge = std::size_t{1} << bits;
        Buffer buffer(test_context()->make_queue(), precision, edge + 1000);
        buffer.fill(3, 1, buffer.size() - 2);
        EXPECT_EQ(buffer.read(0, 2), (std::vector<double>{0, 3}));
        EXPECT_EQ(buffer.read(edge - 1, 2), (std::vector<double>{3, 3}));
        EXPECT_EQ(buffer.read(buffer.size() - 3, 3), (std::vector<double>{3, 3, 0}));
    }
}

/// For a GPU with 60 GiB. The last array starts beyond 2³² elements.
TEST(Plan, DISABLED_ReachesBeyondThirtyTwoBits) {
    const Queue queue = test_context()->make_queue();
    const Transform one{{4096, 1, 1}, 1, r2c, Precision::fp32};
    const Trial trial(one);
    for (const bool strided : {false, true}) {
        Transform many{one.size, strided ? 2UL : (1 << 20) + 3, r2c, Precision::fp32, !strided};
        if (strided) many.input_placement = {1, 0, 0, (1UL << 32) + 6};
        Buffer input(queue, many.precision, many.input().reach() + 2);
        Buffer other(queue, many.precision, strided ? many.output().reach() : 0);
        input.write(trial.input, (many.batch - 1) * many.input().placement[3]);
        Buffer& output = strided ? other : input;
        Plan(test_context(), queue, many).execute(input, output);
        EXPECT_LT(relative_error(output.read((many.batch - 1) * 4098, 4098), trial.output), 1e-5) << strided;
    }
}

}  // namespace

}  // namespace spinodal
