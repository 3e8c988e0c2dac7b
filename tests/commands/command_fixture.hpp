#pragma once

#include <gmock/gmock.h>

#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

#include "tests/support/files.hpp"

namespace spinodal {

struct Outcome {
    int status;
    QByteArray output;
    std::string errors;
};

/// Runs the program that was built beside this one, in a folder of its own, where "a run é.toml" is the
/// double well.
class Commands : public testing::Test {
protected:
    Commands();

    QString path(const QString& name) const { return folder_.filePath(name); }
    static QString program();

    std::unique_ptr<QProcess> start(const QString& program, const QStringList& arguments) const;
    /// The program, under mpirun.
    std::unique_ptr<QProcess> start_ranks(int ranks, const QStringList& arguments) const;
    static Outcome finish(QProcess& process);
    Outcome spinodal(const QStringList& arguments) const { return finish(*start(program(), arguments)); }

    /// The arguments of a command on the double well.
    static QStringList command(const QString& name, const QString& out, const QStringList& settings);
    Outcome run(const QString& out, const QStringList& settings, const QStringList& flags = {}) const {
        return spinodal(command("run", out, settings) + flags);
    }
    QJsonObject analyze(const QStringList& arguments) const;

    /// Expects the script to pass, with NumPy as np.
    void python(const QString& script) const;

    std::vector<double> array(const QString& name, const char* shape) const;
    void expect_same_files(const QString& a, const QString& b, const QStringList& names) const;

    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();

private:
    QTemporaryDir folder_;
};

}  // namespace spinodal
