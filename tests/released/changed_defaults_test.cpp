// Checkpoints of the first release carry on, though their scenarios would now run otherwise.
//
// The folders of tests/fixtures/format-1/changed hold the same files as those of its paths.

#include <gmock/gmock.h>

#include "engine/io/raster/raster.hpp"
#include "engine/io/results/checkpoint.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/model/reading/reader.hpp"
#include "tests/support/files.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

struct ChangedRun {
    QString name;

    QString file(const char* file_name) const {
        return source_path("tests/fixtures/format-1/changed/" + name + '/' + file_name);
    }
    Checkpoint checkpoint() const { return read_checkpoint(file("checkpoint.h5").toStdString()); }
    std::vector<double> last_field() const {
        return decode_raster(read_file(file("c.npy")).toStdString()).values;
    }
};

TEST(ChangedDefaults, ACheckpointKeepsTheKappaThatItRanWith) {
    const ChangedRun released{"default-kappa"};
    Simulation resumed(test_context(), *released.checkpoint().snapshot);
    EXPECT_EQ(resumed.model().fields[0].kappa.value, 1);
    run_to(resumed, 0.8);
    EXPECT_LT(largest_difference(resumed.fields().read(), released.last_field()), 1e-12);
    EXPECT_EQ(equations_of(load_scenario(released.file("scenario.toml").toStdString())).fields[0].kappa.value,
              0);
}

TEST(ChangedDefaults, ACheckpointWhoseSolveIsNowRefusedOpensButGoesOnOnlyWithAnother) {
    const ChangedRun released{"odd-solve"};
    const Checkpoint kept = released.checkpoint();
    Simulation resumed(test_context(), *kept.snapshot);
    EXPECT_EQ(resumed.sample().time, 0.5);
    EXPECT_LT(largest_difference(resumed.device_field(0).read(), released.last_field()), 1e-15);
    EXPECT_LT(resumed.sample().fields[1].max, 1e-12);
    EXPECT_THAT(resumed.warning(), testing::HasSubstr("dx(p) = c"));
    EXPECT_THROW(resumed.advance(1), BlowUp);

    Scenario mended = kept.snapshot->scenario;
    mended.table_for("p").solve = "lap(p) = -c";
    Simulation later(test_context(), mended);
    later.continue_from(resumed);
    run_to(later, 0.6);
    EXPECT_GT(later.sample().fields[1].max, 1);
}

TEST(ChangedDefaults, ANoisyCheckpointCarriesOnWithTheSchemeOfToday) {
    const Checkpoint kept = ChangedRun{"chosen-noise"}.checkpoint();
    Simulation resumed(test_context(), *kept.snapshot);
    EXPECT_EQ(resumed.sample().time, 0.4);
    EXPECT_EQ(resumed.resolved().scheme, "midpoint");

    // The noise is faint, so the same state without it gives the right answer.
    Scenario quiet = kept.snapshot->scenario;
    quiet.table_for("c").kT = "0";
    quiet.tolerance = 1e-8;
    Simulation reference(test_context(), quiet);
    reference.continue_from(resumed);
    for (Simulation* simulation : {&resumed, &reference}) run_to(*simulation, 0.8);
    EXPECT_LT(largest_difference(resumed.fields().read(), reference.fields().read()), 1e-3);
}

}  // namespace
}  // namespace spinodal
