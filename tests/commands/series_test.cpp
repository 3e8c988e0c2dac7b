#include "engine/io/results/checkpoint.hpp"
#include "engine/io/results/exports.hpp"
#include "engine/run/study/stills.hpp"
#include "tests/commands/command_fixture.hpp"

namespace spinodal {
namespace {

using RunSeries = Commands;

TEST_F(RunSeries, ShapesAreRecordedAndEachOutputTimeHasItsStructureFactor) {
    // Under Allen-Cahn, the square of each radius falls by 2 in a unit of time.
    const Outcome outcome =
        run("out",
            {"fields.c.order=0", "time.step=", "time.end=45", "output.every=10", "analysis.threshold=0",
             "fields.c.initial=tanh(max(16 - to_first, 7 - to_second) / sqrt(2))",
             "definitions.to_first=sqrt((x - 20)^2 + (y - 20)^2)",
             "definitions.to_second=sqrt((x - 50)^2 + (y - 50)^2)",
             "output.morphology=['droplets', 'phase_fraction', 'interface_area', 'euler_characteristic']"});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    python(R"py(table = np.genfromtxt('out/energy.csv', delimiter=',', names=True)
early, late = table[table['time'] < 20], table[table['time'] > 28]
for name in ('droplets_c', 'euler_characteristic_c'):
    assert set(early[name]) == {2} and set(late[name]) == {1}
radius = np.sqrt(256 - 2 * late['time'])
assert np.allclose(late['interface_area_c'], 2 * np.pi * radius, rtol=0.01)
assert np.allclose(late['phase_fraction_c'], np.pi * radius**2 / 64**2, rtol=0.03)
assert list(np.loadtxt('out/snapshots/index.csv', delimiter=',', skiprows=1, usecols=1)) == [0, 10, 20, 30, 40]
assert {0, 10, 20, 30, 40, 45} <= set(np.loadtxt('out/structure.csv', delimiter=',', skiprows=1, usecols=0)))py");
    ASSERT_EQ(spinodal({"plot", "out", "--chart", "measures", "--out", "a.csv"}).status, 0);
    EXPECT_TRUE(read_file(path("a.csv")).contains("interface_area_c"));
}

/// Four grains meet along the edges of this file's blocks, which is more than two slots hold.
TEST_F(RunSeries, GrainsFromDream3dGetTheirSlotsAndTheirTables) {
    python(R"py(import h5py
ids = 1 + np.arange(48)[None, :] // 24 + 2 * (np.arange(32)[:, None] // 16)
with h5py.File('blocks.dream3d', 'w') as file:
    file['DataContainers/Image/CellData/FeatureIds'] = ids[None, :, :, None].astype('i4')
    file['DataContainers/Image/CellData/Phases'] = np.ones((1, 32, 48, 1), 'i4'))py");
    QStringList start{"run", "polycrystal"};
    for (const char* key :
         {"grid.size=[48,32]", "grid.length=[48,32]", "fields.g.count=1000", "fields.g.slots=2",
          "fields.g.initial={ file = 'blocks.dream3d' }", "output.every=1"})
        start << "--set" << key;
    const Outcome outcome = spinodal(start + QStringList{"--set", "time.end=2", "--out", "whole"});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(outcome.errors, testing::Not(testing::HasSubstr("slots")));
    ASSERT_EQ(spinodal(start + QStringList{"--set", "time.end=1", "--out", "halves"}).status, 0);
    ASSERT_EQ(spinodal({"resume", "halves", "--set", "time.end=2"}).status, 0);
    ASSERT_EQ(spinodal({"run", "halves", "--replay", "--out", "again"}).status, 0);
    for (const char* other : {"halves", "again"})
        expect_same_files("whole", other, {"g_4.npy", "g.label.csv"});
    python(R"py(table = np.genfromtxt('whole/energy.csv', delimiter=',', names=True)
assert table['max_g_4'][0] == 0 and table['max_g_4'][-1] > 0.1
assert not np.load('whole/snapshots/g_4_0000.npy').any()
assert open('whole/snapshots/g.label_0000.csv').read().split('\n')[1:5] == ['1,384,2,2 3', '2,384,2,1 4', '3,384,2,1 4', '4,384,2,2 3'])py");
}

TEST_F(Commands, AStackBeyondTiffsReachIsStoredAsImageJDoes) {
    ASSERT_EQ(run("aged", {"time.end=0.04", "output.every=0.02"}).status, 0);
    const std::string folder = path("aged").toStdString();
    write_tiff(path("long.tif").toStdString(), series_in(folder, read_checkpoint(folder).snapshot, {}),
               20'000);
    ASSERT_EQ(spinodal({"export", "long.tif", "--field", "time 3", "--out", "back.npy"}).status, 0);
    python(R"py(import tifffile
right = np.float32([np.load(f'aged/snapshots/c_000{i}.npy') for i in range(3)])
with tifffile.TiffFile('long.tif') as file:
    assert not file.is_bigtiff and len(file.pages) == 1 and file.imagej_metadata['images'] == 3
    assert np.array_equal(file.asarray(), right)
assert np.array_equal(np.load('back.npy'), right[2]))py");
}

}  // namespace
}  // namespace spinodal
