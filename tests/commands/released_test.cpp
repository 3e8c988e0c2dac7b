// What users stored with a release. The files of tests/fixtures never change; a new format adds a folder.

#include <QDir>

#include "engine/io/results/checkpoint.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/writer.hpp"
#include "tests/commands/command_fixture.hpp"

namespace spinodal {
namespace {

using Released = Commands;

TEST_F(Released, AScenarioOfFormat1KeepsEveryValue) {
    const QString original = source_path("tests/fixtures/format-1/scenario.toml");
    const Scenario scenario = load_scenario(original.toStdString());
    EXPECT_EQ(scenario.fields.at(0).initial.values().size_text(), "16 × 8");
    QFile saved(path("saved.toml"));
    ASSERT_TRUE(saved.open(QIODevice::WriteOnly));
    saved.write(write_scenario(scenario, QFileInfo(original).path().toStdString()).c_str());
    saved.close();
    python("import tomllib\nold = tomllib.load(open('" + original + R"py(', 'rb'))
old['grid']['boundary'][1] = 'no-flux'
del old['model']['log_floor']  # It has no effect any more.
def within(old, new):
    if not isinstance(old, dict):
        assert old == new, (old, new)
    else:
        for key in old:
            within(old[key], new[key])
within(old, tomllib.load(open('saved.toml', 'rb'))))py");
}

TEST_F(Released, ACheckpointOfFormat1KeepsItsPastAndCarriesOn) {
    QDir().mkpath(path("run"));
    ASSERT_TRUE(QFile::copy(source_path("tests/fixtures/format-1/checkpoint.h5"), path("run/checkpoint.h5")));
    const Checkpoint kept = read_checkpoint(path("run").toStdString());
    EXPECT_EQ(kept.snapshot->time, 4);
    EXPECT_EQ(kept.snapshot->scenario.units.time, "µs");
    EXPECT_EQ(kept.snapshot->scenario.fields.at(0).initial.values().size_text(), "16 × 16");
    ASSERT_EQ(kept.rows.size(), 84);
    EXPECT_EQ(kept.rows[66].change, "parameters.quench = 0.8; time.end = 4");

    const Outcome outcome = spinodal({"resume", "run", "--set", "time.end=6"});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    const std::vector<double> energies = CsvTable(path("run/energy.csv")).numbers("free_energy");
    EXPECT_EQ(energies.at(0), 936.0837490991047);
    EXPECT_EQ(energies.at(83), 564.2802104085874);
    // That of the release that wrote the file, to the accuracy of the steps.
    EXPECT_NEAR(energies.back(), 553.0312893, 1e-2);
}

}  // namespace
}  // namespace spinodal
