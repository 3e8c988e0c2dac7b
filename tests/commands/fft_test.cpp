#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

#include "engine/model/reading/reader.hpp"
#include "tests/commands/command_fixture.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

class Fft : public Commands {};

TEST_F(Fft, TheBenchListsEveryVariantWithItsTimeAndError) {
    const Outcome outcome =
        spinodal({"fft-bench", "--size", "64", "--batch", "5", "--json", "--out", "fft.csv"});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    const QJsonArray list = QJsonDocument::fromJson(outcome.output).array();
    ASSERT_EQ(list.size(), 21);
    const std::vector<double> times = CsvTable(path("fft.csv")).numbers("microseconds");
    for (int i = 0; i < list.size(); ++i) {
        EXPECT_GT(times.at(i), 0);
        EXPECT_EQ(list[i]["microseconds"].toDouble(), times.at(i));
        EXPECT_LT(list[i]["error"].toDouble(1), 1e-13) << list[i]["name"].toString().toStdString();
    }
    const Outcome odd =
        spinodal({"fft-bench", "--size", "12", "--batch", "3", "--set", "fft.precision=single"});
    EXPECT_THAT(odd.output.toStdString(),
                AllOf(HasSubstr("single"), HasSubstr("only powers of two"), HasSubstr("Fastest: vkfft")));
    for (const QString bad :
         {"--size=4", "--size=33554432", "--batch=0", "--batch=99999999", "--type=r2r", "--set=time.end=1"})
        EXPECT_EQ(spinodal({"fft-bench", bad}).status, 2) << bad.toStdString();
}

TEST_F(Fft, TheChoiceIsMadeOnceAndKeptWithTheRun) {
    // PoCL's own cache stays where it is, since filling it takes long.
    environment.insert("POCL_CACHE_DIR",
                       environment.value("POCL_CACHE_DIR",
                                         environment.value("XDG_CACHE_HOME", QDir::homePath() + "/.cache") +
                                             "/pocl/kcache"));
    environment.insert("XDG_CACHE_HOME", path("cache"));
    environment.insert("SPINODAL_TUNING_SECONDS", "0.5");
    ASSERT_EQ(run("tuned", {"time.end=0.5"}).status, 0);
    EXPECT_THAT(load_scenario(path("tuned/scenario.toml").toStdString()).tuning, HasSubstr("="));
    const QDir cache(path("cache/spinodal"));
    const auto contents = [&] {
        std::vector<QByteArray> all;
        for (const QString& name : cache.entryList(QDir::Files))
            all.push_back(read_file(cache.filePath(name)));
        return all;
    };
    const std::vector<QByteArray> cached = contents();
    ASSERT_FALSE(cached.empty());
    environment.insert("SPINODAL_TUNING_SECONDS", "1e9");
    ASSERT_EQ(run("again", {"time.end=0.5"}).status, 0);
    EXPECT_TRUE(contents() == cached);
    expect_same_files("tuned", "again", {"c.npy", "scenario.toml"});

    environment.insert("SPINODAL_TUNING_SECONDS", "0.5");
    for (const QString& name : cache.entryList(QDir::Files)) QFile::resize(cache.filePath(name), 70);
    EXPECT_EQ(run("damaged", {"time.end=0.5"}).status, 0);
    environment.insert("SPINODAL_TUNING_SECONDS", "soon");
    EXPECT_THAT(run("refused", {"time.end=0.5"}).errors, HasSubstr("SPINODAL_TUNING_SECONDS"));
}

TEST_F(Fft, RerunsAndResumesKeepTheBitsOfAnUnusualChoice) {
    const QStringList unusual{"fft.backend=fused", "fft.tuning=radix=4"};
    ASSERT_EQ(run("whole", unusual + QStringList{"time.end=1"}).status, 0);
    ASSERT_EQ(run("plain", {"time.end=1"}).status, 0);
    EXPECT_FALSE(read_file(path("plain/c.npy")) == read_file(path("whole/c.npy")));
    ASSERT_EQ(spinodal({"run", "whole/scenario.toml", "--out", "rerun"}).status, 0);
    expect_same_files("whole", "rerun", {"c.npy"});
    ASSERT_EQ(run("half", unusual + QStringList{"time.end=0.5"}).status, 0);
    ASSERT_EQ(spinodal({"resume", "half", "--set", "time.end=1", "--set", "fft.backend=auto"}).status, 0);
    expect_same_files("whole", "half", {"c.npy"});
}

TEST_F(Fft, TheProgramDoesNotHideThePresetOfItsName) {
    ASSERT_TRUE(QFile::link(program(), path("spinodal")));
    EXPECT_THAT(spinodal({"run", "spinodal", "--out", "out", "--set", "grid.size=[0]"}).errors,
                HasSubstr("grid.size"));
}

}  // namespace

}  // namespace spinodal
