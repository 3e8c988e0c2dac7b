// Each field is judged by its own present variation, whatever its offset, its units, its neighbours or its
// past.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/defaults/line.hpp"

namespace spinodal {
namespace {

/// Fisher's equation for (u − offset)/unit.
Overrides logistic(double unit, double offset, const std::string& start) {
    return {parameter("unit", unit),
            parameter("offset", offset),
            "parameters.r=0.8",
            "parameters.D=1",
            "fields.u.rate=D * lap(u) + r * (u - offset) * (1 - (u - offset) / unit)",
            "fields.u.initial=offset + unit * (" + start + ")"};
}

Profile logistic_growth(const Profile& start, double rate, double duration) {
    return react_and_diffuse(
        start, [rate](double u) { return rate * u * (1 - u); }, duration);
}

Profile relabelled(Profile values, double unit, double offset) {
    for (double& value : values) value = offset + unit * value;
    return values;
}

/// u̇ = 4u² has no solution beyond t = 1/(4u₀). Near that, the solver's sums of squares overflow.
TEST(ErrorControl, NoStepPassesOverASingularity) {
    for (const char* seed : {"time.seed=1", "time.seed=2", "time.seed=3"}) {
        Simulation simulation = simulate({"grid.size=[32]", "grid.length=[6.283185307179586]",
                                          "grid.derivatives=2", seed, "fields.c.rate=lap(c) / 2 + 4 * c^2",
                                          "fields.c.initial=1 + 0.1 * noise()", "time.step="});
        EXPECT_THROW(run_to(simulation, 0.5), BlowUp);
        EXPECT_NEAR(simulation.clock().time(), 0.25, 0.02);
    }
}

TEST(ErrorControl, AFieldThatHasDecayedRegrowsOnTimeInAnyUnitsAndAtAnyOffset) {
    const Profile start = sampled([](double x) { return 0.2 + 0.15 * std::sin(longest_wave * x); });
    const Profile right = logistic_growth(logistic_growth(start, -1.3, 12), 0.8, 21);
    for (const auto& [unit, offset] : {std::pair{1.0, 0.0}, {3e-11, 0.0}, {-4e8, 0.0}, {1.0, 273.0}}) {
        Simulation simulation = start_on_the_line(logistic(unit, offset, "0.2 + 0.15 * sin(q * x)") +
                                                  Overrides{"parameters.r=if(t < 12, -1.3, 0.8)"});
        run_briskly_to(simulation, 33);
        EXPECT_LT(largest_difference(profile_of(simulation), relabelled(right, unit, offset)),
                  0.01 * std::abs(unit) * std::ranges::min(right))
            << unit << ' ' << offset;
    }
}

TEST(ErrorControl, AUniformFieldFollowsTheLogisticCurve) {
    Simulation simulation = start_on_the_line(logistic(5, 1e4, "1e-4"));
    run_briskly_to(simulation, 11);
    const double right = 5 / (1 + 9999 * std::exp(-0.8 * 11));
    EXPECT_NEAR(simulation.sample().fields[0].mean - 1e4, right, 0.01 * right);
}

TEST(ErrorControl, TheUnitsOfLengthAndTimeDoNotMatter) {
    const Profile right = logistic_growth(
        sampled([](double x) { return 0.01 * std::exp(5 * std::cos(longest_wave * x) - 5); }), 0.8, 9);
    std::vector<double> steps;
    for (const auto& [length, time] : {std::pair{1.0, 1.0}, {2e-9, 3e-12}, {5e3, 7e13}}) {
        Simulation simulation =
            start_on_the_line(logistic(1, 0, "0.01 * exp(5 * cos(q * x) - 5)") +
                              Overrides{fmt::format("grid.length=[{:e}]", line_points * length),
                                        parameter("q", longest_wave / length),
                                        parameter("D", length * length / time), parameter("r", 0.8 / time)});
        run_briskly_to(simulation, 9 * time);
        EXPECT_LT(error_of(profile_of(simulation), right), 0.01) << time;
        steps.push_back(static_cast<double>(simulation.sample().step));
        EXPECT_NEAR(steps.back(), steps.front(), 0.1 * steps.front()) << time;
    }
}

TEST(ErrorControl, AFaintFieldIsRightBesideALargeOne) {
    const Profile right = logistic_growth(
        sampled([](double x) { return std::exp(8 * std::cos(longest_wave * x) - 8); }), 0.8, 6);
    for (const double unit : {1e-3, 1e-12}) {
        Simulation simulation = start_on_the_line(
            logistic(unit, 0, "exp(8 * cos(q * x) - 8)") +
            Overrides{"fields.v.rate=1e-5 * lap(v)", "fields.v.initial=1e5 + 2e4 * sin(q * x)"});
        run_briskly_to(simulation, 6);
        EXPECT_LT(error_of(profile_of(simulation), relabelled(right, unit, 0)), 0.01) << unit;
    }
}

TEST(ErrorControl, AFieldThatRoundOffAloneMovesDoesNotStallTheSteps) {
    for (const char* start : {"fields.w.initial=0", "fields.w.initial=3"}) {
        Simulation simulation = start_on_the_line(
            {"fields.a.rate=lap(a)", "fields.a.initial=2 + cos(q * x)", "fields.b.rate=lap(b)",
             "fields.b.initial=(2 + cos(q * x)) / 3", "fields.w.rate=a - 3 * b", start});
        const Profile before = profile_of(simulation, 2);
        run_briskly_to(simulation, 50, 300);
        const double left = std::exp(-50 * longest_wave * longest_wave);
        EXPECT_NEAR(simulation.sample().fields[0].max - 2, left, 0.01 * left);
        EXPECT_LT(largest_difference(profile_of(simulation, 2), before), 1e-9);
    }
}

TEST(ErrorControl, AFluidAtRestUnderGravityDoesNotStallTheSteps) {
    Simulation simulation = start_on_the_line({"grid.size=[16,16]", "fields.c.rate=lap(c) - dot(v, grad(c))",
                                               "fields.c.initial=cos(pi * y / 8)", "flow.density=1",
                                               "flow.viscosity=2", "flow.force=vector(0, 0.01 * c)"});
    run_briskly_to(simulation, 20, 300);
    const double left = std::exp(-20 * std::pow(std::numbers::pi / 8, 2));
    EXPECT_NEAR(simulation.sample().fields[0].max, left, 0.01 * left);
    EXPECT_LT(largest_difference(profile_of(simulation, 1), Profile(256)), 1e-12);
    EXPECT_LT(largest_difference(profile_of(simulation, 2), Profile(256)), 1e-12);
}

TEST(ErrorControl, AFieldMayStartFromRestAsAHighPowerOfTheTime) {
    // The source is that of u = tⁿ (1 + cos qx).
    for (const char* scheme : {"time.scheme=auto", "time.scheme=dirk4"}) {
        for (const int n : {2, 5, 9}) {
            Simulation simulation = start_on_the_line(
                {scheme, parameter("n", n), "fields.u.initial=0",
                 "fields.u.rate=lap(u) + n * t^(n - 1) * (1 + cos(q * x)) + q^2 * t^n * cos(q * x)"});
            for (const double time : {0.01, 3.0}) {
                run_briskly_to(simulation, time, 1000);
                const Profile right =
                    sampled([&](double x) { return std::pow(time, n) * (1 + std::cos(longest_wave * x)); });
                EXPECT_LT(error_of(profile_of(simulation), right), 0.01) << scheme << ' ' << n << ' ' << time;
            }
        }
    }
}

}  // namespace
}  // namespace spinodal
