#include <QDirIterator>

#include "engine/support/system/file.hpp"
#include "tests/commands/command_fixture.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

class Hardship : public Commands {
protected:
    /// After `limit PID` in the script, a write beyond 4 KiB fails as it does on a full disk.
    Outcome without_room(const QString& script, const QStringList& arguments) const {
        const QString limit = "limit() { prlimit --fsize=4096 --pid \"$1\"; }; ";
        return finish(*start("bash", QStringList{"-c", limit + script, "bash", program()} + arguments));
    }

    std::map<QString, QByteArray> all_files(const QString& folder) const {
        std::map<QString, QByteArray> files;
        for (QDirIterator each(path(folder), QDir::Files, QDirIterator::Subdirectories); each.hasNext();) {
            const QString name = each.next();
            files[name] = read_file(name);
        }
        return files;
    }
};

TEST_F(Hardship, AFullDiskIsNamedAndDamagesNothing) {
    ASSERT_EQ(run("out", {"time.end=1"}).status, 0);
    const QList<QStringList> exports{{"export", "out", "--out", "out/a.npy"},
                                     {"export", "out", "--out", "out/a.vti"},
                                     {"plot", "out", "--out", "out/a.png"},
                                     {"plot", "out", "--out", "out/a.svg"}};
    for (const QStringList& arguments : exports) ASSERT_EQ(spinodal(arguments).status, 0);
    const auto before = all_files("out");
    for (const QStringList& arguments : exports) {
        const Outcome outcome = without_room(R"(limit $$; exec "$@")", arguments);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.errors, HasSubstr("Cannot write " + arguments.back().toStdString()));
    }
    EXPECT_TRUE(all_files("out") == before);

    // The limit comes once the kernels are built, since a compiler needs room too.
    const Outcome outcome =
        without_room(R"("$@" & while [ -e out/summary.json ]; do sleep 0.01; done; limit $!; wait $!)",
                     {"resume", "out", "--set", "time.end=1e9"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, HasSubstr("has room"));
    ASSERT_EQ(spinodal({"resume", "out", "--set", "time.end=100"}).status, 0);
    ASSERT_EQ(run("whole", {"time.end=100", "output.times=[1]"}).status, 0);
    EXPECT_TRUE(read_file(path("out/c.npy")) == read_file(path("whole/c.npy")));
    EXPECT_TRUE(read_file(path("out/energy.csv")).startsWith(before.at(path("out/energy.csv"))));
}

TEST_F(Hardship, AScenarioFromWindowsGivesTheSameBits) {
    QDir().mkpath(path("Mes données (1)"));
    const QString text =
        QString(double_well_text).replace("value = 1,", "value = 1.0,").replace("[64, 64]", "[64.0, 64,]") +
        "end = 1\nscheme = \"Semi-Implicit\"\n[fft]\nprecision = 'DOUBLE'\t# à vérifier";
    write_text(path("Mes données (1)/essai 2.TOML").toStdString(),
               "\ufeff" + QString(text).replace("\n", " \r\n").toStdString());
    ASSERT_EQ(spinodal({"run", "Mes données (1)/essai 2.TOML", "--out", "résultats 2"}).status, 0);
    ASSERT_EQ(run("clean", {"time.end=1"}).status, 0);
    expect_same_files("clean", "résultats 2", {"c.npy", "energy.csv"});
}

TEST_F(Hardship, NamesAndLabelsStayText) {
    write_text(path("odd.toml").toStdString(),
               R"toml(title = "]]></desc><b>&amp; \u0001 ; #1 = \\ $(ls) %d {}"
[grid]
size = [64, 64]
[units]
time = "=1+1, \"s\""
length = "<i>nm</i> & co"
[parameters]
float = 0
kernel = 1
[model]
free_energy = "(φ_if^2 - kernel)^2 / 4"
[fields."φ_if"]
initial = "float + 0.1 * noise()"
[time]
step = 0.01
end = 1
)toml");
    // With these, the scenario is longer than a program's argument can be.
    std::string times;
    for (int i = 2; i < 30'000; ++i) times += std::to_string(i) + ',';
    write_text(path("odd.toml").toStdString(),
               read_file(path("odd.toml")).toStdString() + "[output]\ntimes = [" + times + "]\n");
    for (const QStringList& arguments :
         QList<QStringList>{{"run", "odd.toml", "--out", "odd"},
                            {"plot", "odd", "--chart", "lengths", "--out", "a.svg"},
                            {"export", "odd", "--out", "a.vti"},
                            {"movie", "odd.toml", "--frames", "2", "--width", "200", "--out", "%d.mp4"}}) {
        const Outcome outcome = spinodal(arguments);
        ASSERT_EQ(outcome.status, 0) << outcome.errors;
    }
    ASSERT_EQ(run("plain", {"time.end=1"}).status, 0);
    EXPECT_TRUE(read_file(path("odd/φ_if.npy")) == read_file(path("plain/c.npy")));
    python(R"py(import json, subprocess, tomllib, xml.etree.ElementTree as xml, PIL.Image
title = tomllib.load(open('odd.toml', 'rb'))['title']
svg = xml.parse('a.svg').getroot()
probed = json.loads(subprocess.check_output(['ffprobe', '-v', 'error', '-show_format', '-of', 'json', 'file:%d.mp4']))
for carried in svg.find('{*}desc').text, probed['format']['tags']['comment'], PIL.Image.open('odd/φ_if.png').text['Scenario']:
    assert tomllib.loads(carried)['title'] == title and len(tomllib.loads(carried)['output']['times']) == 29998
assert any('<i>nm</i> & co' in (text.text or '') for text in svg.findall('.//{*}text'))
head = open('a.vti', 'rb').read().split(b'<AppendedData')[0] + b'</VTKFile>'
assert xml.fromstring(head).find('.//PointData/DataArray').get('Name') == 'φ_if')py");
    ASSERT_EQ(
        spinodal(command("sweep", "sweep", {"time.end=0.1"}) + QStringList{"--vary", "title==1+1,../up"})
            .status,
        0);
    python(R"py(import csv, os
rows = list(csv.DictReader(open('sweep/runs.csv')))
assert [row['title'] for row in rows] == ["'=1+1", '../up']
assert all(row['folder'] in os.listdir('sweep') for row in rows))py");
}

TEST_F(Hardship, ADamagedCheckpointIsRefusedAndTheOneBeforeItCarriesOn) {
    ASSERT_EQ(run("out", {"time.end=1"}).status, 0);
    ASSERT_EQ(spinodal({"resume", "out", "--set", "time.end=2"}).status, 0);
    python(R"py(import h5py, zlib
with h5py.File('out/checkpoint.h5') as file:
    assert np.array_equal(file['fields/c'], np.load('out/c.npy')) and file.attrs['time'] == 2
    middle = file['solver/state'].id.get_offset() + 100
data = bytearray(open('out/checkpoint.h5', 'rb').read())
assert data[:512].rstrip(b'\0').decode() == f'Spinodal checkpoint\nbytes {len(data) - 512}\ncrc32 {zlib.crc32(data[512:]):08x}\n'
data[middle] ^= 4
open('out/checkpoint.h5', 'wb').write(data))py");
    const auto before = all_files("out");
    for (const QStringList& arguments : QList<QStringList>{{"resume", "out"}, {"analyze", "out"}}) {
        const Outcome outcome = spinodal(arguments);
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.errors, AllOf(HasSubstr("damaged"), HasSubstr("at t = 1, is whole"),
                                          HasSubstr("spinodal resume out/checkpoint.previous.h5")));
    }
    EXPECT_TRUE(all_files("out") == before);

    ASSERT_EQ(spinodal({"resume", "out/checkpoint.previous.h5"}).status, 0);
    EXPECT_TRUE(read_file(path("out/c.npy")) == before.at(path("out/c.npy")));
    EXPECT_TRUE(read_file(path("out/energy.csv")) == before.at(path("out/energy.csv")));
    for (const char* name : {"out/checkpoint.h5", "out/checkpoint.previous.h5"})
        EXPECT_EQ(spinodal({"analyze", name}).status, 0);
}

TEST_F(Hardship, ADamagedCountInACheckpointIsNamed) {
    // That release's have no checksum to give it away.
    QDir().mkpath(path("out"));
    ASSERT_TRUE(QFile::copy(source_path("tests/fixtures/format-1/paths/semi-implicit/checkpoint.h5"),
                            path("out/checkpoint.h5")));
    python("import h5py\nh5py.File('out/checkpoint.h5', 'r+')['solver/clock/step'][0] = np.nan");
    const Outcome outcome = spinodal({"resume", "out"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr("solver/clock/step"));
}

}  // namespace
}  // namespace spinodal
