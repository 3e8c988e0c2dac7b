#include <QDir>
#include <QImage>
#include <QThread>

#include "tests/commands/command_fixture.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

class Sweep : public Commands {
protected:
    static QStringList sweep(const QString& out, const QStringList& flags = {
                                                     "--vary", "parameters.quench=1,1.5", "--seeds", "3"}) {
        return command("sweep", out, {"time.end=20", "time.step=", "time.seed=7"}) + flags;
    }

    const QStringList tables{"sweep.csv", "means.csv",   "exponents.csv",          "runs.csv",
                             "plan.json", "contact.png", "quench=1.5_seed=9/c.npy"};
};

TEST_F(Sweep, TwoRanksOfOpenMpiEqualTheSerialResult) {
    environment.remove("DISPLAY");
    ASSERT_EQ(spinodal(sweep("serial")).status, 0);
    const Outcome parallel = finish(*start_ranks(2, sweep("parallel")));
    ASSERT_EQ(parallel.status, 0) << parallel.errors;
    EXPECT_THAT(parallel.errors, AllOf(HasSubstr("Shard 0/2: 3 runs"), HasSubstr("Shard 1/2: 3 runs")));
    expect_same_files("serial", "parallel", tables);

    ASSERT_EQ(run("alone", {"time.end=20", "time.step=", "time.seed=8", "parameters.quench=1.5"}).status, 0);
    expect_same_files("alone", "serial/quench=1.5_seed=8", {"c.npy", "energy.csv", "scenario.toml"});
    python(R"py(runs = np.genfromtxt('serial/sweep.csv', delimiter=',', names=True)
means = np.genfromtxt('serial/means.csv', delimiter=',', names=True)
last = runs[(runs['time'] == 20) & (runs['parametersquench'] == 1.5)]
assert list(last['seed']) == [7, 8, 9] and means[-1]['time'] == 20
assert np.isclose(means[-1]['length_c'], last['length_c'].mean(), rtol=1e-13)
assert np.isclose(means[-1]['free_energy_error'], last['free_energy'].std(ddof=1) / 3**0.5, rtol=1e-10))py");
}

TEST_F(Sweep, ItCarriesOnAfterAStopAndRefusesOtherSettings) {
    ASSERT_EQ(spinodal(sweep("whole")).status, 0);
    const auto process = start(program(), sweep("parts"));
    while (!QFile::exists(path("parts/quench=1_seed=8/checkpoint.h5")) && !process->waitForFinished(1)) {
    }
    process->terminate();
    EXPECT_EQ(finish(*process).status, 1);
    EXPECT_EQ(CsvTable(path("parts/runs.csv")).texts("status").back(), "pending");
    const QByteArray first = read_file(path("parts/quench=1_seed=7/summary.json"));

    const Outcome again = spinodal(sweep("parts"));
    EXPECT_EQ(again.status, 0);
    EXPECT_THAT(again.errors, HasSubstr("skipped"));
    EXPECT_EQ(read_file(path("parts/quench=1_seed=7/summary.json")), first);
    expect_same_files("whole", "parts", tables);

    const QStringList other = sweep("parts", {"--vary", "parameters.quench=1", "--set", "fields.c.kappa=2"});
    const Outcome refused = spinodal(other);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.errors, AllOf(HasSubstr("fields.c.kappa"), HasSubstr("--overwrite")));
    EXPECT_EQ(spinodal(other + QStringList{"--overwrite"}).status, 0);
    EXPECT_THAT(read_file(path("parts/quench=1_seed=7/scenario.toml")).toStdString(), HasSubstr("kappa = 2"));
}

TEST_F(Sweep, AFailedRunDoesNotStopTheRest) {
    const Outcome outcome =
        spinodal(command("sweep", "out", {"time.end=1000"}) +
                 QStringList{"--vary", "time.step=100,-1,0.25", "--vary", "fields.c.mobility=min(1, 2)"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors,
                AllOf(HasSubstr("blew up"), HasSubstr("1 of 3 runs are finished, and 2 failed")));
    python(R"py(import csv
assert [row['status'] for row in csv.DictReader(open('out/runs.csv'))] == ['failed', 'failed', 'finished']
assert {(row['time.step'], row['fields.c.mobility']) for row in csv.DictReader(open('out/sweep.csv'))} == {('0.25', 'min(1, 2)')})py");
}

TEST_F(Sweep, BadArgumentsAreRefusedBeforeAnyRun) {
    const std::vector<std::pair<QStringList, std::string>> cases{
        {{"--vary", "parameters.qench=1,2"}, "quench"},
        {{"--vary", "time.step"}, "KEY=V1,V2"},
        {{"--shard", "2/2"}, "K from 0"},
        {{"--shard", "one"}, "K/N"},
        {{"--seeds", "100000", "--vary", "time.step=1,2"}, "the most are"}};
    for (const auto& [flags, cause] : cases) {
        const Outcome outcome = spinodal(sweep("out", flags));
        EXPECT_EQ(outcome.status, 2) << cause;
        EXPECT_THAT(outcome.errors, HasSubstr(cause));
    }
    EXPECT_FALSE(QFile::exists(path("out")));
}

}  // namespace

}  // namespace spinodal
