#include <QRegularExpression>
#include <csignal>
#include <filesystem>

#include "engine/support/system/file.hpp"
#include "tests/commands/command_fixture.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

/// Each rank compiles its own kernels, so these tests share a few small grids. `./dev cluster` runs many more
/// models.
class Distributed : public Commands {
protected:
    Outcome on(int ranks, const QStringList& arguments) const {
        return finish(*start_ranks(ranks, arguments + QStringList{"--distributed"}));
    }

    static void expect_done(const Outcome& outcome) { EXPECT_EQ(outcome.status, 0) << outcome.errors; }

    void expect_alike(const QString& serial, const QString& distributed) const {
        const Outcome outcome =
            finish(*start("python3", {source_path("tests/cluster/alike.py"), serial, distributed}));
        EXPECT_EQ(outcome.status, 0) << outcome.errors;
    }

    /// Returns once it has written a checkpoint after its first. `rank` gets the process of one of its ranks.
    std::unique_ptr<QProcess> start_endless(const QString& out, pid_t& rank) const {
        auto process = start_ranks(2, command("run", out,
                                              flat + QStringList{"time.end=1e9", "time.tolerance=1e-12",
                                                                 "output.checkpoint_seconds=0.05"}) +
                                          QStringList{"--distributed"});
        const std::string previous = path(out + "/checkpoint.previous.h5").toStdString();
        for (std::error_code missing; std::filesystem::hard_link_count(previous, missing) != 1 &&
                                      !process->waitForFinished(5) &&
                                      process->state() == QProcess::Running;) {
        }
        const QString parent = QString::number(process->processId());
        rank =
            read_file(QString("/proc/%1/task/%1/children").arg(parent)).trimmed().split(' ').last().toInt();
        return process;
    }

    const QStringList flat{"grid.size=[18,21]", "grid.length=[18,21]",
                           "time.step=", "output.times=[2, 4, 6]"};
};

TEST_F(Distributed, ALargeFieldLeavesASmallOneAloneInSlabsOfOddAndEvenRows) {
    write_text(path("two.toml").toStdString(), R"toml(grid.size = [8, 7]
time = { step = 0.5, end = 0.5 }
fields.a = { rate = "0", initial = "1e19 * (2 + noise())" }
fields.b = { rate = "0", initial = "x + 10 * y" })toml");
    expect_done(on(2, {"run", "two.toml", "--out", "out"}));
    python("assert abs(np.load('out/b.npy') - np.arange(8) - 10 * np.arange(7)[:, None]).max() < 1e-11");
}

TEST_F(Distributed, UnequalSlabsBetweenWallsGiveTheFilesOfASerialRunWithNoiseAndGrains) {
    python("np.save('start.npy', np.random.default_rng(1).uniform(-0.1, 0.1, (4, 6, 5)))");
    const QStringList settings{"grid.size=[10,9,8]",
                               "grid.length=[10,9,8]",
                               "grid.boundary=['no-flux','periodic','no-flux']",
                               "fields.c.initial={ file = 'start.npy' }",
                               "fields.c.kT=0.001",
                               "fields.c.mobility=1 + z / 20",
                               "fields.g.initial=voronoi(9)",
                               "fields.g.count=3",
                               "fields.g.rate=lap(g) / 10 + mean(c^2)",
                               "output.probes=[[1,1,1],[8,8,7]]",
                               "time.end=0.2",
                               "output.every=0.1",
                               "fft.backend=vkfft"};
    expect_done(run("serial", settings));
    expect_done(on(3, command("run", "three", settings)));
    expect_alike("serial", "three");
}

TEST_F(Distributed, HalosGiveTheFilesOfASerialRunInAMaskAndResumeOnOtherRanks) {
    const QStringList settings{"grid.size=[12,10,13]", "grid.length=[12,10,13]",
                               "grid.mask=16 - (x - 6)^2 - (y - 3 - z / 4)^2",
                               "time.step=", "output.times=[1, 2]"};
    expect_done(run("serial", settings + QStringList{"time.end=2"}));
    expect_done(on(2, command("run", "parts", settings + QStringList{"time.end=1"})));
    expect_done(on(3, {"resume", "parts", "--set", "time.end=2"}));
    expect_alike("serial", "parts");
}

TEST_F(Distributed, ASolveInAMaskWithAMapFromFilesResumesOnOtherRanks) {
    python(
        "y, x = np.mgrid[:21, :18]\nnp.save('pores.npy', 1.0 * (np.hypot(x - 8, y - 9) > "
        "4))\nnp.save('sigma.npy', 1.0 + 9 * (x > y))");
    write_text(path("heat.toml").toStdString(),
               R"toml(grid = { boundary = ["no-flux", "periodic"], mask = { file = "pores.npy" } }
maps.sigma = { file = "sigma.npy" }
time = { step = 0.5, cg_tolerance = 1e-9 }  # Ranks take other iterations towards the same solution.
fields.u = { solve = "div(sigma * grad(u)) = -c", walls.x_low = { value = 1 } }
fields.c = { rate = "0.01 * u", initial = 0 })toml");
    expect_done(spinodal({"run", "heat.toml", "--set", "time.end=2", "--out", "serial"}));
    expect_done(on(2, {"run", "heat.toml", "--set", "time.end=1", "--out", "parts"}));
    expect_done(on(3, {"resume", "parts", "--set", "time.end=2"}));
    python("assert np.allclose(np.load('serial/u.npy'), np.load('parts/u.npy'), 1e-7, 0, equal_nan=True)");
}

TEST_F(Distributed, WideHalosBetweenWallsGiveTheFilesOfASerialRun) {
    const QStringList settings = flat + QStringList{"grid.boundary=no-flux", "grid.derivatives=4",
                                                    "fields.c.mobility=2 - c^2", "time.end=4"};
    expect_done(run("serial", settings));
    expect_done(on(2, command("run", "two", settings)));
    expect_alike("serial", "two");
}

TEST_F(Distributed, ACheckpointResumesOnAnyNumberOfRanksOrOnNone) {
    expect_done(run("serial", flat + QStringList{"time.end=8"}));
    expect_done(run("parts", flat + QStringList{"time.end=2"}));
    expect_done(on(4, {"resume", "parts", "--set", "time.end=4"}));
    expect_done(on(1, {"resume", "parts", "--set", "time.end=6"}));
    expect_done(spinodal({"resume", "parts", "--set", "time.end=8"}));
    expect_alike("serial", "parts");
}

TEST_F(Distributed, EachRankReadsItsOwnPlanesOfAnArrayAndTheCheckpointKeepsAllOfIt) {
    python(R"(np.save('start.npy', np.random.default_rng(1).uniform(-0.1, 0.1, (21, 18)).astype('>f4'))
open('short.npy', 'wb').write(open('start.npy', 'rb').read()[:-4])
open('start.npy', 'ab').write(b'more'))");
    const QStringList settings = flat + QStringList{"fields.c.initial={ file = 'start.npy' }"};
    expect_done(run("serial", settings + QStringList{"time.end=4"}));
    expect_done(on(2, command("run", "parts", settings + QStringList{"time.end=2"})));
    QFile::rename(path("start.npy"), path("moved.npy"));
    expect_done(on(4, {"resume", "parts", "--set", "time.end=4"}));
    expect_alike("serial", "parts");
    python(R"(import h5py
assert h5py.File('parts/checkpoint.h5')['files/fields.c.initial'][()].tobytes() == open('moved.npy', 'rb').read())");
    EXPECT_THAT(on(2, command("run", "out",
                              flat + QStringList{"time.end=1", "fields.c.initial={ file = 'short.npy' }"}))
                    .errors,
                HasSubstr("short.npy: it is cut short"));
}

TEST_F(Distributed, AWarningToOneRankSavesAndAKilledRankLeavesAGoodCheckpoint) {
    for (const int signal : {SIGUSR1, SIGKILL}) {
        const QString out = QString::number(signal);
        pid_t rank = 0;
        const auto process = start_endless(out, rank);
        ASSERT_GT(rank, 0);
        ::kill(rank, signal);
        const Outcome stopped = finish(*process);
        EXPECT_NE(stopped.status, 0);
        EXPECT_EQ(QFile::exists(path(out + "/c.npy")), signal == SIGUSR1);
        EXPECT_EQ(QString::fromStdString(stopped.errors).count(signal == SIGUSR1 ? "carries on" : "signal 9"),
                  1)
            << stopped.errors;
        const double time = analyze({out})["time"].toDouble();
        EXPECT_GT(time, 0);
        expect_done(on(2, {"resume", out, "--set", QString("time.end=%1").arg(1.01 * time)}));
    }
}

TEST_F(Distributed, AFaultOfAllRanksOrOfOneIsToldOnce) {
    for (const auto& [setting, cause] : std::map<QString, QString>{
             {"grid.size=[18,1]", "spinodal: grid.size: 18 × 1 can be shared among at most 1 ranks"},
             {"fields.c.initial=1 / (y - 15)",
              "spinodal: rank 1: fields.c.initial: is not a finite number"}}) {
        const Outcome outcome = on(2, command("run", "out", flat + QStringList{"time.end=1", setting}));
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.errors, HasSubstr(cause.toStdString()));
        EXPECT_EQ(QString::fromStdString(outcome.errors).count("spinodal: "), 1) << outcome.errors;
    }
}

TEST_F(Distributed, AGridThatDoesNotFitIsToldHowManyDevicesWouldHoldIt) {
    const QStringList huge = command("run", "out", {"grid.size=[4096,4096,512]", "time.end=1"});
    const auto ranks = QRegularExpression(R"((\d+) such devices would hold it)")
                           .match(QString::fromStdString(spinodal(huge).errors));
    ASSERT_TRUE(ranks.hasMatch());
    EXPECT_THAT(on(2, huge).errors,
                testing::AllOf(HasSubstr("on each of 2 ranks"), HasSubstr(ranks.captured().toStdString())));
}

}  // namespace
}  // namespace spinodal
