#include <QDir>
#include <QElapsedTimer>
#include <QJsonDocument>
#include <QThread>
#include <csignal>
#include <random>

#include "engine/support/system/file.hpp"
#include "tests/commands/command_fixture.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

class Resume : public Commands {
protected:
    /// Returns the process once the file is there, and has that size.
    std::unique_ptr<QProcess> start_until(const QStringList& arguments, const QString& file,
                                          qint64 size = 1) const {
        auto process = start(program(), arguments);
        while (QFileInfo(path(file)).size() < size && !process->waitForFinished(1) &&
               process->state() == QProcess::Running) {
        }
        return process;
    }

    const QStringList results{"c.npy",
                              "energy.csv",
                              "structure.csv",
                              "snapshots/index.csv",
                              "snapshots/c_0000.npy",
                              "snapshots/c_0001.npy"};
};

TEST_F(Resume, TwentyKillsAtRandomMomentsChangeNothing) {
    const QStringList settings{"time.step=", "time.end=60", "output.times=[5]", "output.every=20",
                               "output.checkpoint_seconds=0.002"};
    ASSERT_EQ(run("whole", settings).status, 0);
    const qint64 table = QFileInfo(path("whole/energy.csv")).size();
    std::mt19937 random(1);
    for (int kill = 0; kill < 20; ++kill) {
        const QString folder = QString("killed%1").arg(kill);
        // The first two fall before the first row, and the last among the final files.
        const auto process = kill < 2
                                 ? start_until(command("run", folder, settings), folder + "/scenario.toml")
                                 : start_until(command("run", folder, settings), folder + "/energy.csv",
                                               kill == 19 ? table : static_cast<qint64>(random() % table));
        QThread::usleep(random() % 3000);
        process->kill();
        process->waitForFinished();
        const Outcome outcome = spinodal({"resume", folder});
        ASSERT_EQ(outcome.status, 0) << outcome.errors;
        expect_same_files("whole", folder, results);
    }
}

TEST_F(Resume, ASignalLeavesACheckpointAndTheFieldsButNoExtraRow) {
    const QStringList settings{"time.end=150", "output.times=[5, 100]"};
    ASSERT_EQ(run("whole", settings).status, 0);
    auto process = start_until(command("run", "parts", settings), "parts/snapshots/c_0000.npy");
    for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) {
        ::kill(static_cast<pid_t>(process->processId()), signal);
        const Outcome stopped = finish(*process);
        EXPECT_EQ(stopped.status, 1);
        EXPECT_THAT(stopped.errors, HasSubstr("spinodal resume parts"));
        EXPECT_FALSE(QFile::exists(path("parts/summary.json")));
        python(R"py(import h5py
file = h5py.File('parts/checkpoint.h5')
assert 5 <= file.attrs['time'] < 150 and np.array_equal(file['fields/c'], np.load('parts/c.npy')))py");
        EXPECT_TRUE(QFile::exists(path("parts/c.png")) && QFile::exists(path("parts/structure.csv")));
        process = start_until({"resume", "parts"}, "parts/energy.csv",
                              QFileInfo(path("parts/energy.csv")).size() + 1000);
    }
    ASSERT_EQ(finish(*process).status, 0);
    expect_same_files("whole", "parts", results);
}

TEST_F(Resume, ACheckpointAloneCarriesOnWithoutTheFileThatItStartedFrom) {
    python("np.save('start.npy', np.random.default_rng(1).uniform(-0.1, 0.1, (64, 64)))");
    const QStringList settings{"fields.c.initial={ file = 'start.npy' }", "time.step=", "output.times=[10]",
                               "title=Ω \"quoted\""};
    ASSERT_EQ(run("whole", settings + QStringList{"time.end=20"}).status, 0);
    ASSERT_EQ(run("half", settings + QStringList{"time.end=10"}).status, 0);
    QFile::remove(path("start.npy"));
    QDir().mkpath(path("moved"));
    QFile::copy(path("half/checkpoint.h5"), path("moved/checkpoint.h5"));
    const Outcome outcome = spinodal({"resume", "moved", "--set", "time.end=20"});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    expect_same_files("whole", "moved", {"c.npy", "energy.csv", "snapshots/index.csv"});
    const auto summary = [&](const QString& folder) {
        return QJsonDocument::fromJson(read_file(path(folder + "/summary.json")));
    };
    for (const char* key : {"steps", "rejected_steps", "transforms"})
        EXPECT_EQ(summary("moved")[key], summary("whole")[key]) << key;
    python(R"py(import h5py, io, tomllib
file = h5py.File('moved/checkpoint.h5')
assert file.attrs['spinodal_format'] == 2 and file.attrs['time'] == 20
assert np.array_equal(file['fields/c'][()], np.load('whole/c.npy'))
assert tomllib.loads(file['scenario'].asstr()[()])['title'] == 'Ω "quoted"'
table = np.genfromtxt('whole/energy.csv', delimiter=',', names=True)
assert all(np.array_equal(file['history'][name][()], table[name], equal_nan=True) for name in table.dtype.names)
assert np.load(io.BytesIO(file['files/fields.c.initial'][()].tobytes())).shape == (64, 64))py");
}

TEST_F(Resume, ItTakesALiveChangeAndRefusesTheRestWithNothingLost) {
    ASSERT_EQ(run("out", {"time.end=1"}).status, 0);
    const QByteArray table = read_file(path("out/energy.csv"));
    const QByteArray checkpoint = read_file(path("out/checkpoint.h5"));
    for (const char* folder : {"cut", "newer", "foreign", "gutted"}) {
        QDir().mkpath(path(folder));
        write_text(path(folder).toStdString() + "/checkpoint.h5",
                   checkpoint.left(folder[0] == 'c' ? 5000 : checkpoint.size()).toStdString());
    }
    python(R"py(import h5py, zlib
h5py.File('newer/checkpoint.h5', 'r+').attrs['spinodal_format'] = 3
h5py.File('foreign/checkpoint.h5', 'w')['x'] = [1]
del h5py.File('gutted/checkpoint.h5', 'r+')['solver/clock/step']
for folder in 'newer', 'gutted':
    with open(folder + '/checkpoint.h5', 'r+b') as file:
        rest = file.read()[512:]
        file.seek(0)
        file.write((b'Spinodal checkpoint\nbytes %d\ncrc32 %08x\n' % (len(rest), zlib.crc32(rest))).ljust(512, b'\0')))py");
    const std::vector<std::pair<QStringList, std::string>> cases{
        {{"out", "--set", "time.end=0.5"}, "t = 1 already"},
        {{"out", "--set", "grid.size=[32,32]"}, "grid.size"},
        {{"out", "--set", "time.seed=2"}, "time.seed"},
        {{"nowhere"}, "nothing to resume"},
        {{"cut"}, "cut short"},
        {{"newer"}, "Update Spinodal"},
        {{"foreign"}, "not a checkpoint"},
        {{"gutted"}, "solver/clock/step"}};
    for (const auto& [arguments, cause] : cases) {
        const Outcome outcome = spinodal(QStringList{"resume"} + arguments);
        EXPECT_EQ(outcome.status, 2) << cause;
        EXPECT_THAT(outcome.errors, HasSubstr(cause));
    }
    EXPECT_EQ(read_file(path("out/checkpoint.h5")), checkpoint);
    ASSERT_EQ(spinodal({"resume", "out"}).status, 0);
    EXPECT_EQ(read_file(path("out/energy.csv")), table);

    ASSERT_EQ(spinodal({"resume", "out", "--set", "time.end=2", "--set", "time.step=0.1"}).status, 0);
    EXPECT_TRUE(read_file(path("out/energy.csv")).startsWith(table));
    EXPECT_EQ(CsvTable(path("out/energy.csv")).numbers("step").back(), 110);
}

TEST_F(Resume, AFolderInUseIsRefused) {
    const auto first = start_until(command("run", "out", {"time.end=1e9"}), "out/checkpoint.h5");
    const Outcome second = spinodal({"resume", "out"});
    EXPECT_EQ(second.status, 2);
    EXPECT_THAT(second.errors, HasSubstr("in use"));
    first->terminate();
    EXPECT_EQ(finish(*first).status, 1);
}

TEST_F(Resume, ATerminalGetsABarWithTheTimeLeft) {
    python(QString(R"py(import os, pty, signal, subprocess
screen, terminal = pty.openpty()
run = subprocess.Popen(['%1', 'run', 'a run é.toml', '--out', 'out', '--set', 'time.end=1e6'], stderr=terminal)
os.close(terminal)
seen = b''
while b' left' not in seen:
    seen += os.read(screen, 1000)
run.send_signal(signal.SIGINT)
assert run.wait() == 1 and b'\r[' in seen and b'%' in seen
run = subprocess.Popen(['%1', 'resume', 'out'], stderr=subprocess.PIPE)
lines = run.stderr.readline() + run.stderr.readline()
run.send_signal(signal.SIGINT)
assert run.wait() == 1 and b' left\n' in lines and b'\r' not in lines)py")
               .arg(program()));
}

}  // namespace

}  // namespace spinodal
