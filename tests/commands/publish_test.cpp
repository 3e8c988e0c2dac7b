#include <QDir>
#include <QImage>
#include <span>

#include "engine/io/raster/raster.hpp"
#include "engine/io/results/colormap.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/support/system/file.hpp"
#include "tests/commands/command_fixture.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

using Publish = Commands;

TEST_F(Publish, AWaveHasItsLengthWithNoStrayFactor) {
    python("np.save('wave.npy', np.tile(0.1 * np.cos(2 * np.pi * np.arange(64) / 16), (64, 1)))");
    const QJsonObject wave = analyze({"wave.npy"});
    EXPECT_NEAR(wave["peak_k"].toDouble(), 0.392699, 1e-6);
    EXPECT_NEAR(wave["length"].toDouble(), 16, 1e-9);
    EXPECT_NEAR(wave["variance"].toDouble(), 0.005, 1e-15);
    EXPECT_NEAR(wave["correlation_length"].toDouble(), 2.404826 / 0.392699, 1e-5);
    EXPECT_EQ(wave["droplets"], 0);
    EXPECT_EQ(wave["wrapping_pieces"], 4);
    EXPECT_NEAR(analyze({"wave.npy", "--spacing", "0.25"})["length"].toDouble(), 4, 1e-9);
}

TEST_F(Publish, ArraysAndPicturesReadTheSameHoweverTheyWereSaved) {
    python(R"py(from PIL import Image
a = np.arange(24).reshape(2, 3, 4)
for kind in ['f2', 'f4', 'f8', 'g', 'i1', 'i2', 'i4', 'i8', 'u1', 'u2', 'u4', 'u8']:
    for end, order in [('<', 'C'), ('>', 'F')]:
        np.save(f'stack {kind}{order}.npy', a.astype(np.dtype(kind).newbyteorder(end), order=order))
np.lib.format.write_array(open('stack version3.npy', 'wb'), a, (3, 0))
for kind, scale in [('u1', 10), ('<u2', 2000), ('>u2', 1), ('i4', -1), ('f4', 0.5)]:
    pages = [Image.fromarray(((page - (23 if scale < 0 else 0)) * abs(scale)).astype(kind)) for page in a]
    pages[0].save(f'stack {kind}.tif', save_all=True, append_images=pages[1:], compression='tiff_lzw' if kind == 'u1' else None)
pages = [Image.fromarray((10 * page).astype('u1')).convert('RGB') for page in a]
pages[0].save('stack colour.tif', save_all=True, append_images=pages[1:])
flat = Image.fromarray((10 * a.reshape(6, 4)).astype('u1'))
for mode in ['L', 'LA', 'RGB', 'RGBA', 'P']:
    flat.convert(mode).save(f'flat {mode}.png')
Image.fromarray((3 * a.reshape(6, 4)).astype('u2')).save('flat 16.png')
turned = Image.Exif()
turned[0x112] = 6
flat.rotate(90, expand=True).save('flat turned.jpg', exif=turned, quality=100)
flat.rotate(90, expand=True).save('flat turned.tif', exif=turned))py");
    const QStringList names = QDir(path(".")).entryList({"stack *", "flat *"});
    EXPECT_EQ(names.size(), 39);
    for (const QString& name : names) {
        const Raster raster = decode_raster(read_file(path(name)).toStdString());
        EXPECT_EQ(raster.size_text(), name.startsWith("flat") ? "4 × 6" : "4 × 3 × 2") << name.toStdString();
        const auto [low, high] = raster.extremes();
        for (std::size_t i = 0; i < raster.values.size(); ++i)
            ASSERT_NEAR(23 * (raster.values[i] - low) / (high - low), i, name.endsWith("jpg") ? 0.3 : 1e-5)
                << name.toStdString();
    }
}

TEST_F(Publish, WhatIsNoFieldIsRefusedByItsCause) {
    python(R"py(np.save('complex.npy', np.ones((4, 4), complex))
np.save('records.npy', np.zeros(4, 'f8,i4'))
np.save('four.npy', np.ones((2, 2, 2, 2)))
np.save('empty.npy', np.ones((0, 4)))
np.save('holes.npy', np.full((64, 64), np.nan))
np.save('solid.npy', np.ones((3, 64, 64)))
np.savez('both.npz', a=[1, 2], b=[3, 4])
open('cut.npy', 'wb').write(open('holes.npy', 'rb').read()[:200]))py");
    for (const auto& [name, cause] :
         std::map<QString, std::string>{{"complex.npy", "real numbers"},
                                        {"records.npy", "real numbers"},
                                        {"four.npy", "4 axes"},
                                        {"empty.npy", "no values"},
                                        {"holes.npy", "NaN"},
                                        {"solid.npy", "more axes"},
                                        {"both.npz", "several fields: \"a\", \"b\""},
                                        {"cut.npy", "cut short"},
                                        {"gone.png", "No such file"}}) {
        const Outcome outcome = run("out", {"time.end=1", "fields.c.initial={ file = '" + name + "' }"});
        EXPECT_EQ(outcome.status, 2) << cause;
        EXPECT_THAT(outcome.errors, AllOf(HasSubstr("fields.c.initial"), HasSubstr(cause)));
    }
}

TEST_F(Publish, ExportsHoldTheFieldAndPicturesTheirScenario) {
    ASSERT_EQ(run("out", {"time.end=1", "grid.length=[32,128]", "grid.origin=[5,0]", "units.length=µm",
                          "title=<a & b>"})
                  .status,
              0);
    for (const char* name : {"c.npy", "c.vti"})
        ASSERT_EQ(spinodal({"export", "out", "--out", name}).status, 0);
    expect_same_files("out", ".", {"c.npy"});
    python(R"py(from xml.etree import ElementTree
head, data = open('c.vti', 'rb').read().split(b'\n_', 1)
image = ElementTree.fromstring(head + b'</AppendedData></VTKFile>').find('ImageData')
assert image.attrib == {'WholeExtent': '0 63 0 63 0 0', 'Origin': '5 0 0', 'Spacing': '0.5 2 1'}
assert np.array_equal(np.frombuffer(data, 'f8', 64 * 64, 8), np.load('c.npy').ravel()))py");

    // The box is 32 wide, so the bar is 5 long.
    ASSERT_EQ(
        spinodal({"export", "out/checkpoint.h5", "--out", "bare.png", "--width", "320", "--bare"}).status, 0);
    const QImage bare(path("bare.png"));
    ASSERT_EQ(bare.size(), QSize(320, 1280));
    int longest = 0;
    for (int y = 0; y < bare.height(); ++y) {
        const std::span line(reinterpret_cast<const QRgb*>(bare.constScanLine(y)), bare.width());
        longest = std::max<int>(longest, std::ranges::count(line, qRgb(0, 0, 0)));
    }
    EXPECT_NEAR(longest, 50, 1);
    for (const QImage& picture : {bare, QImage(path("out/c.png"))})
        EXPECT_EQ(read_scenario(picture.text("Scenario").toStdString(), "picture"),
                  load_scenario(path("out/scenario.toml").toStdString()));
}

TEST_F(Publish, FramesAreEvenInTimeOrLogTimeWhateverTheSteps) {
    // A uniform field that decays, so that its colour tells its time.
    const QStringList decay{"parameters.quench=-1", "fields.c.order=0", "fields.c.initial=1e-3", "time.end=1",
                            "view.colormap=grey"};
    const QStringList flags{"--frames",       "4",       "--width", "100", "--bare",
                            "--no-scale-bar", "--range", "0,1e-3"};
    for (const bool log : {false, true}) {
        const QStringList arguments =
            command("movie", "frames", decay + QStringList{log ? "time.step=" : "time.step=0.003"}) + flags;
        const Outcome outcome = spinodal(arguments + QStringList{log ? "--log" : "--even"});
        ASSERT_EQ(outcome.status, 0) << outcome.errors;
        for (int i = 0; i < 4; ++i) {
            const QImage frame(path(QString("frames/frame_000%1.png").arg(i)));
            const double time = log ? std::pow(10, i - 3) : i / 3.0;
            EXPECT_NEAR(frame.text("Time").toDouble(), time, 1e-12);
            EXPECT_NEAR(qRed(frame.pixel(9, 9)),
                        qRed(palette("grey").at(std::min<std::size_t>(255, 256 * std::exp(-time)))), 1.5)
                << time;
        }
    }
}

TEST_F(Publish, FramesAreOtherwiseSpacedByHowMuchThePictureChanges) {
    // A wave that decays as exp(-t), so equal changes are equal falls of that. A tenth of the frames go by
    // time.
    const QStringList decay{"model.free_energy=c^2 / 2",         "fields.c.order=0", "fields.c.kappa=0",
                            "fields.c.initial=cos(pi * x / 32)", "time.step=",       "time.end=100"};
    const Outcome outcome =
        spinodal(command("movie", "frames", decay) + QStringList{"--frames", "6", "--width", "100"});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    for (int i = 0; i < 6; ++i) {
        const double time = QImage(path(QString("frames/frame_000%1.png").arg(i))).text("Time").toDouble();
        EXPECT_NEAR(0.9 * (1 - std::exp(-time)) + 0.1 * time / 100, i / 5.0, 0.01) << i;
    }
}

TEST_F(Publish, AFigureNamesWhatItCannotDraw) {
    ASSERT_EQ(run("out", {"time.end=1"}).status, 0);
    for (const auto& [panel, cause] :
         std::map<QString, std::string>{{"'enrgy'", "enrgy"},
                                        {"{ show = 'c', times = [1, 0] }", "rising order"},
                                        {"{ show = 'c', range = [1, 0] }", "a low and a high end"},
                                        {"{ show = 'c', colour = 'grey' }", "colour"},
                                        {"'difference'", "two runs"}}) {
        const Outcome outcome =
            spinodal({"figure", "out", "--set", "figure.panels=[" + panel + "]", "--out", "figure.pdf"});
        EXPECT_EQ(outcome.status, 2) << cause;
        EXPECT_THAT(outcome.errors, HasSubstr(cause));
    }
    EXPECT_FALSE(QFile::exists(path("figure.pdf")));
}

TEST_F(Publish, AReplayRepeatsTheChangesOfAResumedRun) {
    ASSERT_EQ(run("out", {"time.step=", "time.end=10"}).status, 0);
    ASSERT_EQ(spinodal({"resume", "out", "--set", "parameters.quench=1.5", "--set", "time.end=20"}).status,
              0);
    const Outcome outcome = spinodal({"run", "out", "--replay", "--out", "again"});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    expect_same_files("out", "again", {"c.npy", "energy.csv"});
}

TEST_F(Publish, AnMp4GoesThroughFfmpegWhereItIsInstalled) {
    const QStringList arguments = command("movie", "./-a: b.mp4", {"time.end=1", "title=-i x"}) +
                                  QStringList{"--frames", "7", "--width", "201"};
    const Outcome made = spinodal(arguments);
    ASSERT_EQ(made.status, 0) << made.errors;
    const std::string probed =
        finish(*start("ffprobe", {"-v", "error", "-show_streams", "-show_format", "file:-a: b.mp4"}))
            .output.toStdString();
    EXPECT_THAT(probed,
                AllOf(HasSubstr("nb_frames=7"), HasSubstr("width=202"), HasSubstr("title = \"-i x\"")));

    environment.insert("PATH", path("none"));
    const Outcome without = spinodal(arguments);
    EXPECT_EQ(without.status, 2);
    EXPECT_THAT(without.errors, HasSubstr("apt install ffmpeg"));
    EXPECT_EQ(QDir(path(".")).entryList({"*.mp4*"}), QStringList{"-a: b.mp4"});
}

TEST_F(Publish, AnMp4HasTheColoursOfItsFramesAndSaysHow) {
    for (const char* out : {"tall.mp4", "tall"}) {
        const Outcome made = spinodal(command("movie", out, {"time.end=0.02", "fields.c.initial=x / 64"}) +
                                      QStringList{"--frames", "2", "--width", "640", "--bare"});
        ASSERT_EQ(made.status, 0) << made.errors;
    }
    EXPECT_THAT(finish(*start("ffprobe", {"-v", "error", "-show_streams", "tall.mp4"})).output.toStdString(),
                AllOf(HasSubstr("color_space=bt709"), HasSubstr("color_range=tv")));
    python(R"py(import subprocess
from PIL import Image
right = np.asarray(Image.open('tall/frame_0000.png').convert('RGB'), float)
raw = subprocess.check_output('ffmpeg -v error -i tall.mp4 -frames 1 -pix_fmt yuv444p -f rawvideo -'.split())
y, u, v = np.frombuffer(raw, np.uint8).reshape(3, -1, 640)[:, :len(right)].astype(float)
y, u, v = (y - 16) * 255 / 219, (u - 128) * 255 / 224, (v - 128) * 255 / 224
shown = np.stack([y + 1.5748 * v, y - 0.1873 * u - 0.4681 * v, y + 1.8556 * u], axis=2)
error = np.median(abs(shown - right).max(axis=2))
assert error < 2.5, error)py");
}

TEST_F(Publish, AVolumeIsDrawnWithNoDisplayAndItsCameraTurns) {
    environment.remove("DISPLAY");
    // A ball on the side of high x, which is on the right from the usual place.
    const QStringList ball{"grid.size=[12,10,9]", "view.style=isosurface", "time.end=0.02",
                           "fields.c.initial=tanh(2.5 - sqrt((x - 8.5)^2 + (y - 4.5)^2 + (z - 5.5)^2))"};
    const QStringList small{"--width", "200", "--bare"};
    for (const QStringList& arguments :
         {command("movie", "frames", ball) + QStringList{"--frames", "2", "--turn", "360"},
          command("export", "behind.png", ball) + QStringList{"--camera", "125,24"}}) {
        const Outcome outcome = spinodal(arguments + small);
        ASSERT_EQ(outcome.status, 0) << outcome.errors;
    }
    python(R"py(from PIL import Image
def across(name):
    return np.nonzero(np.ptp(np.asarray(Image.open(name).convert('RGB'), int), axis=2) > 40)[1].mean() - 100
assert across('frames/frame_0000.png') > 10 and across('frames/frame_0001.png') < -10
assert abs(across('behind.png') - across('frames/frame_0001.png')) < 1)py");
    EXPECT_THAT(spinodal(command("export", "flat.png", {}) + QStringList{"--camera", "0,0"}).errors,
                HasSubstr("for a 3D view"));
}

TEST_F(Commands, AChartTakesRangesForItsAxes) {
    write_text(path("theirs.csv").toStdString(), "time,energy\n1,3\n10,2\n1000,1\n");
    const QStringList plot{"plot", "theirs.csv", "--out", "drawn.svg"};
    ASSERT_EQ(spinodal(plot + QStringList{"--x-range", "1,10", "--y-range", "-40,40"}).status, 0);
    EXPECT_THAT(read_file(path("drawn.svg")).toStdString(),
                AllOf(HasSubstr(">−40<"), Not(HasSubstr(">1000<"))));
    EXPECT_THAT(spinodal(plot + QStringList{"--x-range", "0,10"}).errors,
                AllOf(HasSubstr("--x-range"), HasSubstr("above 0")));
    EXPECT_EQ(spinodal(plot + QStringList{"--y-range", "2,1"}).status, 2);
}

TEST_F(Commands, AChartLeavesOutWhatNoAxisCanSpan) {
    write_text(path("theirs.csv").toStdString(), "time,energy\n-1e308,1e308\n1,2\n2,1\n1e308,-1e308\n");
    ASSERT_EQ(spinodal({"plot", "theirs.csv", "--out", "drawn.svg"}).status, 0);
    EXPECT_THAT(read_file(path("drawn.svg")).toStdString(), AllOf(HasSubstr(">1.4<"), Not(HasSubstr("nan"))));
}

TEST_F(Commands, ChartsInOtherUnitsDifferOnlyInTheirLabels) {
    for (const QString unit : {"1", "1e-20", "1e20"}) {
        write_text(path("theirs.csv").toStdString(),
                   QString("time,energy\n1,3.7%1\n2,3.3%1\n9,3.1%1\n").arg(unit.mid(1)).toStdString());
        ASSERT_EQ(spinodal({"plot", "theirs.csv", "--out", unit + ".png"}).status, 0);
    }
    python(R"py(from PIL import Image
def rows(name):
    picture = np.asarray(Image.open(name).convert('RGB'), int)[100:]
    return np.flatnonzero((picture[..., 2] - picture[..., 0] > 100).any(axis=1))[[0, -1]]
assert np.ptp(rows('1.png')) > 500
assert abs(rows('1e-20.png') - rows('1.png')).max() <= 1 and abs(rows('1e20.png') - rows('1.png')).max() <= 1)py");

    // V/ΔF is no length, and stays beside those that are.
    ASSERT_EQ(run("out", {"time.end=5", "model.free_energy=1e-6 * (c^2 - quench)^2 / 4",
                          "fields.c.kappa=1e-6", "fields.c.mobility=1e6"})
                  .status,
              0);
    ASSERT_EQ(spinodal({"plot", "out", "--chart", "lengths", "--out", "lengths.csv"}).status, 0);
    EXPECT_THAT(read_file(path("lengths.csv")).toStdString(), HasSubstr("V/ΔF, scaled"));
    python("import csv\nassert max(float(row[2]) for row in list(csv.reader(open('lengths.csv')))[1:]) < 64");
}

TEST_F(Commands, AnEnergyChartKeepsThePointThatASparseCurveFallsFrom) {
    write_text(path("theirs.csv").toStdString(), "time,energy\n0,9\n0.01,9\n1,9\n100,5\n1000,4\n");
    ASSERT_EQ(spinodal({"plot", "theirs.csv", "--out", "drawn.svg"}).status, 0);
    EXPECT_THAT(read_file(path("drawn.svg")).toStdString(),
                AllOf(HasSubstr(">1<"), HasSubstr(">1000<"), Not(HasSubstr(">0.1<"))));
}

}  // namespace

}  // namespace spinodal
