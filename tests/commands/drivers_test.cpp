// Lesser and faulty drivers, played by tests/drivers/mock_driver.cpp.

#include <QDir>
#include <QJsonDocument>
#include <csignal>

#include "tests/commands/command_fixture.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

class Drivers : public Commands {
protected:
    Drivers() {
        environment.insert("LD_PRELOAD", QFileInfo(program()).dir().filePath("libmock_driver.so") + ' ' +
                                             environment.value("LD_PRELOAD"));
        // A cached binary would never meet the mock's compiler. PoCL's own cache goes by the source that it
        // gets.
        environment.insert("POCL_CACHE_DIR",
                           environment.value("POCL_CACHE_DIR", QDir::home().filePath(".cache/pocl/kcache")));
        environment.insert("XDG_CACHE_HOME", path("cache"));
    }

    static QString fixture(const QString& name) {
        return source_path("tests/fixtures/format-1/paths/" + name);
    }

    Outcome run_fixture(const QString& name, const QStringList& more = {}) const {
        return spinodal(QStringList{"run", fixture(name + "/scenario.toml"), "--out", "out", "--overwrite"} +
                        more);
    }

    void expect_right_field(const Outcome& outcome, const QString& name, const char* backend,
                            double tolerance) const {
        ASSERT_EQ(outcome.status, 0) << outcome.errors;
        EXPECT_EQ(QJsonDocument::fromJson(read_file(path("out/summary.json")))["backend"], backend);
        python(QString("assert abs(np.load('out/c.npy') - np.load('%1')).max() < %2")
                   .arg(fixture(name + "/c.npy"))
                   .arg(tolerance));
    }

    void miscompile(const char* from, const char* to) {
        environment.insert("MOCK_FROM", from);
        environment.insert("MOCK_TO", to);
        QDir(path("cache")).removeRecursively();
    }
};

TEST_F(Drivers, ACardThatRejectsTheChainKeepsTheFusedKernelsAndASweepSaysSoOnce) {
    environment.insert("MOCK_GPU", "1");
    environment.insert("MOCK_PLATFORM", "NVIDIA CUDA");
    environment.insert("MOCK_REJECT", "ld.acquire");
    // Unless its back end is named, so short a run has no chain.
    const QStringList named{"--set", "fft.backend=fused"};
    const Outcome outcome = run_fixture("semi-implicit", named);
    expect_right_field(outcome, "semi-implicit", "fused", 1e-12);
    EXPECT_THAT(outcome.errors, HasSubstr("rejected a kernel. Spinodal goes without chained launches"));
    const Outcome sweep = spinodal(
        QStringList{"sweep", fixture("semi-implicit/scenario.toml"), "--seeds", "3", "--out", "sweep"} +
        named);
    EXPECT_EQ(QString::fromStdString(sweep.errors).count("goes without"), 1) << sweep.errors;
}

TEST_F(Drivers, TheTilesOfAGpuGiveTheFieldOfACpuEvenWhereItRejectsTheChain) {
    const auto run_tiles = [&](const char* out) {
        return spinodal({"run", "surface-diffusion", "--out", out, "--set", "grid.size=[75,42]", "--set",
                         "grid.boundary=['periodic','no-flux']", "--set", "grid.derivatives=4", "--set",
                         "time.end=2", "--set", "fft.precision=double"});
    };
    ASSERT_EQ(run_tiles("cpu").status, 0);
    environment.insert("MOCK_GPU", "1");
    environment.insert("MOCK_PLATFORM", "NVIDIA CUDA");
    environment.insert("MOCK_REJECT", "ld.acquire");
    const Outcome outcome = run_tiles("gpu");
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    python("assert abs(np.load('gpu/c.npy') - np.load('cpu/c.npy')).max() < 1e-10");
}

TEST_F(Drivers, WhereOnlyTheModelsOwnPassIsRejectedVkfftTakesIt) {
    environment.insert("MOCK_REJECT", "to_local_parts PASSES");
    const Outcome outcome = run_fixture("bdf3");
    expect_right_field(outcome, "bdf3", "vkfft", 1e-12);
    EXPECT_THAT(outcome.errors, HasSubstr("goes without the fused kernels"));
}

TEST_F(Drivers, VkfftKeepsToTheWorkGroupsThatItsKernelsAreAllowed) {
    environment.insert("MOCK_GPU", "1");
    environment.insert("MOCK_KERNEL_GROUP", "128");
    const Outcome outcome =
        run_fixture("semi-implicit", {"--set", "grid.size=[3584,14]", "--set", "time.end=0"});
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(outcome.errors, Not(HasSubstr("goes without")));
}

TEST_F(Drivers, WithoutDoublePrecisionSingleServesUnlessDoubleWasAskedFor) {
    environment.insert("MOCK_NO_DOUBLE", "1");
    const Outcome outcome = run_fixture("semi-implicit");
    expect_right_field(outcome, "semi-implicit", "fused", 2e-6);
    EXPECT_THAT(outcome.errors, HasSubstr("has no double precision, so Spinodal uses single"));
    EXPECT_THAT(read_file(path("out/scenario.toml")).toStdString(), HasSubstr(R"(precision = "single")"));
    const Outcome asked = run_fixture("semi-implicit", {"--set", "fft.precision=double"});
    EXPECT_EQ(asked.status, 2);
    EXPECT_THAT(asked.errors, HasSubstr("no double precision"));
}

TEST_F(Drivers, ASignalDoesNotWaitForTheCompiler) {
    const auto stopped = [&](const QStringList& arguments) {
        environment.insert("MOCK_STUCK", "1");
        QDir(path("cache")).removeRecursively();
        const std::unique_ptr<QProcess> process = start(program(), arguments);
        EXPECT_TRUE(process->waitForReadyRead(60'000));
        ::kill(static_cast<pid_t>(process->processId()), SIGTERM);
        const Outcome outcome = finish(*process);
        EXPECT_EQ(outcome.status, 1);
        environment.remove("MOCK_STUCK");
        return outcome.errors;
    };
    const QString scenario = fixture("semi-implicit/scenario.toml");
    EXPECT_THAT(stopped({"run", scenario, "--out", "out"}), HasSubstr("`spinodal resume out` carries on"));
    expect_right_field(spinodal({"resume", "out"}), "semi-implicit", "fused", 1e-12);
    EXPECT_THAT(stopped({"resume", "out", "--set", "time.end=1000"}),
                HasSubstr("`spinodal resume out` carries on"));
    EXPECT_THAT(stopped({"sweep", scenario, "--out", "sweep"}), HasSubstr("The same command carries on"));
}

TEST_F(Drivers, AShortRunIsNotTuned) {
    environment.remove("SPINODAL_TUNING_SECONDS");
    expect_right_field(run_fixture("semi-implicit"), "semi-implicit", "fused", 1e-12);
    for (const QFileInfo& entry : QDir(path("cache/spinodal")).entryInfoList(QDir::Files))
        EXPECT_FALSE(read_file(entry.filePath()).contains("radix=")) << entry.fileName().toStdString();
}

TEST_F(Drivers, WrongMaximaSumsNoiseAndStepsAreCaught) {
    for (const auto& [from, to, fault] : std::vector<std::array<const char*, 3>>{
             {"top = -INFINITY", "top = 0", "a maximum is off"},
             {"tally.lost = 0", "tally.lost = 1", "a sum is off"},
             {"groups[i].sum, groups[i].top", "groups[i].sum, groups[0].top", "a maximum is off"},
             {"round < 10; ++round) {\n        const Words", "round < 9; ++round) {\n        const Words",
              "random numbers"},
             {"return turn->first ? u : stepped", "return u", "a time step is off"}}) {
        miscompile(from, to);
        const Outcome outcome = run_fixture("noise", {"--set", "fft.backend=fused"});
        EXPECT_EQ(outcome.status, 1) << fault;
        EXPECT_THAT(outcome.errors, AllOf(HasSubstr("self-check"), HasSubstr(fault)));
    }
}

}  // namespace
}  // namespace spinodal
