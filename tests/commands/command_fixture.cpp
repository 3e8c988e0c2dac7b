#include "tests/commands/command_fixture.hpp"

#include <QDir>
#include <QJsonDocument>

#include "engine/support/system/file.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {

Commands::Commands() {
    write_text(path("a run é.toml").toStdString(), double_well_text);
    environment.insert("XDG_CONFIG_HOME", path("config"));
    environment.insert("XDG_DATA_HOME", path("data"));
    environment.insert("OMPI_MCA_btl", "self,vader");
    environment.insert("OMPI_MCA_oob_tcp_if_include", "lo");
    environment.insert("HWLOC_COMPONENTS", "-opencl");  // Or mpirun may hide the GPU's driver.
}

std::unique_ptr<QProcess> Commands::start_ranks(int ranks, const QStringList& arguments) const {
    return start("mpirun", QStringList{"--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n",
                                       QString::number(ranks), program()} +
                               arguments);
}

QString Commands::program() {
    return QFileInfo(QFile::symLinkTarget("/proc/self/exe")).dir().filePath("spinodal");
}

std::unique_ptr<QProcess> Commands::start(const QString& program, const QStringList& arguments) const {
    auto process = std::make_unique<QProcess>();
    process->setProcessEnvironment(environment);
    process->setWorkingDirectory(folder_.path());
    process->start(program, arguments);
    EXPECT_TRUE(process->waitForStarted()) << program.toStdString();
    return process;
}

Outcome Commands::finish(QProcess& process) {
    process.waitForFinished(300'000);
    EXPECT_EQ(process.state(), QProcess::NotRunning);
    EXPECT_EQ(process.exitStatus(), QProcess::NormalExit);
    return {process.exitCode(), process.readAllStandardOutput(),
            process.readAllStandardError().toStdString()};
}

QStringList Commands::command(const QString& name, const QString& out, const QStringList& settings) {
    QStringList arguments{name, "a run é.toml", "--out", out};
    for (const QString& setting : settings) arguments << "--set" << setting;
    return arguments;
}

QJsonObject Commands::analyze(const QStringList& arguments) const {
    const Outcome outcome = spinodal(QStringList{"analyze", "--json"} + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    return QJsonDocument::fromJson(outcome.output).object();
}

void Commands::python(const QString& script) const {
    // Debian's own Python is the one that sees its packages.
    const Outcome outcome = finish(*start("python3", {"-c", "import numpy as np\n" + script}));
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
}

std::vector<double> Commands::array(const QString& name, const char* shape) const {
    const QByteArray bytes = read_file(path(name));
    const qsizetype start = 10 + static_cast<uchar>(bytes[8]);
    EXPECT_TRUE(bytes.startsWith("\x93NUMPY\x01"));
    EXPECT_THAT(bytes.first(start).toStdString(),
                AllOf(testing::HasSubstr("<f8"), testing::HasSubstr(shape)));
    std::vector<double> values((bytes.size() - start) / sizeof(double));
    std::memcpy(values.data(), bytes.data() + start, values.size() * sizeof(double));
    return values;
}

void Commands::expect_same_files(const QString& a, const QString& b, const QStringList& names) const {
    for (const QString& name : names)
        EXPECT_TRUE(read_file(path(a + '/' + name)) == read_file(path(b + '/' + name)))
            << (b + '/' + name).toStdString();
}

}  // namespace spinodal
