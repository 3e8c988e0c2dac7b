#include <gmock/gmock.h>

#include "engine/io/raster/raster.hpp"
#include "engine/io/results/checkpoint.hpp"
#include "engine/model/reading/reader.hpp"
#include "tests/support/files.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

TEST(ChangedDefaults, ACheckpointKeepsAWallShutThatNowNeedsAKey) {
    const QString folder = source_path("tests/fixtures/format-1/changed/shut-wall/");
    EXPECT_THAT(complaint([&] { load_scenario((folder + "scenario.toml").toStdString()); }),
                testing::HasSubstr("fields.w.walls.y_low"));
    Simulation resumed(test_context(), *read_checkpoint((folder + "checkpoint.h5").toStdString()).snapshot);
    run_to(resumed, 0.8);
    EXPECT_NEAR(resumed.sample().fields[1].mean, 1, 1e-14);
    EXPECT_LT(largest_difference(resumed.device_field(1).read(),
                                 decode_raster(read_file(folder + "w.npy").toStdString()).values),
              1e-4);
}

}  // namespace
}  // namespace spinodal
