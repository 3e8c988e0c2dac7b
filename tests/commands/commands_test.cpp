#include <QDir>
#include <QImage>
#include <QJsonDocument>
#include <QJsonObject>
#include <cmath>

#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/presets.hpp"
#include "engine/support/system/file.hpp"
#include "tests/commands/command_fixture.hpp"

namespace spinodal {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST_F(Commands, EveryFieldHasItsColumnsAndFilesWithinAnImageMask) {
    QImage mask(2, 1, QImage::Format_RGB32);
    mask.fill(Qt::white);
    mask.setPixelColor(0, 0, Qt::black);
    ASSERT_TRUE(mask.save(path("half é.png")));
    ASSERT_EQ(
        run("out", {"grid.size=[24,18]", "time.end=0.1", "output.times=[0.05]", "output.probes=[[20, 3]]",
                    "grid.mask={ file = 'half é.png' }", "fields.a.initial=2", "fields.a.mobility=0",
                    "fields.c.mobility=a", "units.time=µs"})
            .status,
        0);
    const CsvTable energy(path("out/energy.csv"));
    EXPECT_EQ(energy.header.mid(4, 10).join(','),
              "mean_c,min_c,max_c,length_c,probe1_c,mean_a,min_a,max_a,length_a,probe1_a");
    EXPECT_THAT(energy.numbers("mean_a"), testing::Each(2));
    EXPECT_EQ(CsvTable(path("out/snapshots/index.csv")).texts("file"),
              (QStringList{"c_0000.npy", "a_0000.npy"}));
    const std::vector<double> a = array("out/a.npy", "(18, 24, )");
    EXPECT_TRUE(std::isnan(a[11]));
    EXPECT_EQ(a[12], 2);
    EXPECT_EQ(qAlpha(QImage(path("out/c.png")).pixel(11, 0)), 0);
    EXPECT_EQ(QJsonDocument::fromJson(read_file(path("out/summary.json")))["time_unit"].toString(), "µs");

    ASSERT_EQ(spinodal({"run", "out/scenario.toml", "--out", "again"}).status, 0);
    EXPECT_EQ(read_file(path("again/c.npy")), read_file(path("out/c.npy")));
    write_text(path("half é.png").toStdString(), "not a picture");
    const Outcome damaged = spinodal({"run", "out/scenario.toml", "--out", "again", "--overwrite"});
    EXPECT_EQ(damaged.status, 2);
    EXPECT_THAT(damaged.errors, AllOf(HasSubstr("grid.mask"), HasSubstr("half é.png")));
    EXPECT_TRUE(QFile::exists(path("again/c.npy")));
}

TEST_F(Commands, RunLeavesItsResults) {
    environment.remove("DISPLAY");
    ASSERT_EQ(run("out", {"grid.size=[96,64]", "time.end=20", "output.times=[0, 1.234]",
                          "fields.c.initial=0.01*y*step(x)"})
                  .status,
              0);

    const CsvTable energy(path("out/energy.csv"));
    EXPECT_EQ(energy.header.join(','),
              "time,free_energy,step,dt,mean_c,min_c,max_c,length_c,newton_iterations,cg_iterations,"
              "correlation_length_c,energy_length");
    EXPECT_THAT(energy.numbers("time"),
                AllOf(testing::IsSupersetOf({0.0, 1.234, 20.0}), testing::SizeIs(testing::Gt(100))));
    EXPECT_TRUE(std::ranges::is_sorted(energy.numbers("free_energy"), std::greater()));

    const std::vector<double> first = array("out/snapshots/c_0000.npy", "(64, 96");
    EXPECT_NEAR(first.at(5 * 96 + 7), 0.05, 1e-14);
    EXPECT_THAT(CsvTable(path("out/snapshots/index.csv")).numbers("time"), testing::ElementsAre(0, 1.234));
    const std::vector<double> last = array("out/c.npy", "(64, 96");
    const auto highest = std::ranges::max_element(last);
    EXPECT_EQ(*highest, energy.numbers("max_c").back());

    const QImage picture(path("out/c.png"));
    ASSERT_EQ(picture.size(), QSize(96, 64));
    const auto cell = static_cast<int>(highest - last.begin());
    EXPECT_EQ(picture.pixel(cell % 96, cell / 96), 0xfffde725);

    const QJsonObject summary = QJsonDocument::fromJson(read_file(path("out/summary.json"))).object();
    EXPECT_EQ(summary["steps"].toDouble(), energy.numbers("step").back());
    EXPECT_GE(summary["transforms"].toInt(), 2 * summary["steps"].toInt());
    EXPECT_EQ(summary["backend"], "fused");
    for (const char* key : {"device", "rejected_steps", "stepping_seconds", "wall_seconds"})
        EXPECT_TRUE(summary.contains(key));
}

TEST_F(Commands, TheResolvedScenarioGivesTheSameResult) {
    ASSERT_EQ(run("first", {"time.end=10", "time.step=", "output.probes=[[3, 4]]"}).status, 0);
    ASSERT_EQ(spinodal({"run", "first/scenario.toml", "--out", "second"}).status, 0);
    EXPECT_EQ(read_file(path("second/energy.csv")), read_file(path("first/energy.csv")));
    EXPECT_EQ(read_file(path("second/c.npy")), read_file(path("first/c.npy")));
    const CsvTable energy(path("first/energy.csv"));
    EXPECT_EQ(energy.rows.size(), energy.numbers("step").back() + 1);
    EXPECT_EQ(energy.numbers("probe1_c").back(), array("first/c.npy", "(64, 64").at(4 * 64 + 3));
}

TEST_F(Commands, ADecimalCommaChangesNothing) {
    ASSERT_EQ(QProcess::execute("localedef", {"-i", "de_DE", "-f", "UTF-8", path("de_DE.UTF-8")}), 0);
    const QStringList settings{"time.end=0.5", "grid.size=[96,64]"};
    ASSERT_EQ(run("plain", settings).status, 0);
    environment.insert("LOCPATH", path("."));
    environment.insert("LC_ALL", "de_DE.UTF-8");
    ASSERT_EQ(run("german", settings).status, 0);
    EXPECT_EQ(read_file(path("german/energy.csv")), read_file(path("plain/energy.csv")));

    const Outcome window =
        spinodal({"a run é.toml", "--set", settings[1], "--measure", "0.5", "--screenshot", "window.png"});
    ASSERT_EQ(window.status, 0) << window.errors;
    EXPECT_GT(QJsonDocument::fromJson(window.output)["steps_per_second"].toDouble(), 0);
    EXPECT_GT(QImage(path("window.png")).width(), 600);
}

TEST_F(Commands, ResultsAreReplacedOnlyOnRequest) {
    ASSERT_EQ(run("out", {"time.end=0.1", "output.times=[0.05]"}).status, 0);
    const QByteArray before = read_file(path("out/energy.csv"));
    const Outcome refused = run("out", {"time.end=0.2"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.errors, HasSubstr("--overwrite"));
    EXPECT_EQ(run("out", {"time.end=0.2", "fields.c.initial=1/x"}, {"--overwrite"}).status, 2);
    EXPECT_EQ(read_file(path("out/energy.csv")), before);

    EXPECT_EQ(run("out", {"time.end=0.2"}, {"--overwrite"}).status, 0);
    EXPECT_EQ(CsvTable(path("out/energy.csv")).numbers("time").back(), 0.2);
    EXPECT_FALSE(QFile::exists(path("out/snapshots/c_0000.npy")));
}

TEST_F(Commands, ABlowUpLeavesOnlyFiniteResults) {
    const Outcome outcome = run("out", {"time.end=1e5", "time.step=100"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr("time.step"));
    const auto finite = testing::Each(testing::Truly([](double value) { return std::isfinite(value); }));
    EXPECT_THAT(CsvTable(path("out/energy.csv")).numbers("free_energy"), finite);
    EXPECT_THAT(array("out/c.npy", "(64, 64"), finite);
}

TEST_F(Commands, BadInputExitsWithTwoAndNamesTheCause) {
    environment.remove("DISPLAY");
    environment.remove("WAYLAND_DISPLAY");
    environment.remove("QT_QPA_PLATFORM");
    const std::vector<std::pair<Outcome, std::string>> cases{
        {run("out", {}), "time.end"},
        {run("out", {"time.edn=1"}), "time.end"},
        {run("out", {"time.end=1"}, {"--device", "99"}), "spinodal devices"},
        {run("a run é.toml/out", {"time.end=1"}), "Cannot make the folder"},
        {run("out", {"time.end=1", "grid.size=[1000000,1000000]"}), "largest grid that fits"},
        {spinodal({"run", "missing.toml", "--out", "out"}), "missing.toml"},
        {spinodal({"bench", "spinodal", "--steps", "0"}), "--steps"},
        {spinodal({}), "no display"}};
    for (const auto& [outcome, cause] : cases) {
        EXPECT_EQ(outcome.status, 2) << cause;
        EXPECT_THAT(outcome.errors, HasSubstr(cause));
    }
}

TEST_F(Commands, WithoutADriverTheySayWhatToInstall) {
    QDir().mkpath(path("none"));
    environment.insert("OCL_ICD_VENDORS", path("none"));
    environment.remove("OCL_ICD_FILENAMES");
    for (const Outcome& outcome :
         {spinodal({"devices"}), run("out", {"time.end=1"}), spinodal({"--measure", "1"})}) {
        EXPECT_NE(outcome.status, 0);
        EXPECT_THAT(outcome.errors, HasSubstr("pocl-opencl-icd"));
    }
}

TEST_F(Commands, BenchPrintsJsonForAListedDevice) {
    const QJsonDocument result =
        QJsonDocument::fromJson(spinodal({"bench", "a run é.toml", "--steps", "5", "--json"}).output);
    EXPECT_GT(result["microseconds_per_step"].toDouble(), 0);
    EXPECT_EQ(result["backend"], "fused");
    EXPECT_THAT(spinodal({"devices"}).output.toStdString(),
                HasSubstr("  " + result["device"].toString().toStdString() + "  "));
}

TEST_F(Commands, PresetsAreListedWithTheirTitlesInOneColumn) {
    const QStringList lines = QString(spinodal({"presets"}).output).split('\n', Qt::SkipEmptyParts);
    ASSERT_EQ(lines.size(), preset_names().size());
    QSet<qsizetype> columns;
    for (int i = 0; const std::string& name : preset_names()) {
        const QString title = QString::fromStdString(load_scenario(name).title);
        EXPECT_THAT(lines[i].toStdString(), testing::StartsWith(name + "  "));
        columns << lines[i++].lastIndexOf(title);
    }
    EXPECT_EQ(columns.size(), 1);
}

}  // namespace
}  // namespace spinodal
