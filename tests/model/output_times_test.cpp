#include "engine/model/scenario/output_times.hpp"

#include <gmock/gmock.h>

#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

TEST(OutputTimes, SeriesAndTheListMergeIntoTheTimesThatOneWouldType) {
    const auto times = [](const Overrides& keys) { return output_times_to_end(double_well(keys)); };
    EXPECT_THAT(times({"time.end=0.45", "output.every=0.1", "output.times=[0.3, 0.25, 9]"}),
                testing::ElementsAre(0, 0.1, 0.2, 0.25, 0.3, 0.4));
    EXPECT_THAT(times({"time.end=100", "output.per_decade=2"}),
                testing::ElementsAre(1, 3.16227766016838, 10, 31.6227766016838, 100));
    EXPECT_THAT(times({"time.end=0.1", "output.per_decade=1", "output.every=0.04", "output.from=1e-3"}),
                testing::ElementsAre(0.001, 0.01, 0.04, 0.08, 0.1));
    EXPECT_EQ(times({"time.end=7", "output.every=0.0007"}).size(), 10'001);
    EXPECT_THAT(complaint([] {
                    double_well({"time.end=100", "output.every=1e-3"});
                }),
                testing::HasSubstr("output.every: gives 100000 snapshots"));
    EXPECT_EQ(next_output_time(double_well({"output.every=1e-300"}), 1), INFINITY);
}

}  // namespace
}  // namespace spinodal
