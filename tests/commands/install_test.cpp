#include <QDir>
#include <QRegularExpression>

#include "tests/commands/command_fixture.hpp"

namespace spinodal {
namespace {

using Install = Commands;

TEST_F(Install, ItsFilesAreValidAndTheProgramRunsFromThere) {
    const Outcome installed =
        finish(*start("cmake", {"--install", QFileInfo(program()).path(), "--prefix", path("a prefix")}));
    ASSERT_EQ(installed.status, 0) << installed.errors;
    const QString share = "a prefix/share/";
    for (const QStringList& line : QList<QStringList>{
             {"desktop-file-validate", share + "applications/org.spinodal.Spinodal.desktop"},
             {"ls", share + "icons/hicolor/scalable/apps/org.spinodal.Spinodal.svg"},
             QStringList{path("a prefix/bin/spinodal")} + command("run", "out", {"time.end=1"})}) {
        const Outcome outcome = finish(*start(line.front(), line.mid(1)));
        EXPECT_EQ(outcome.status, 0) << outcome.output.toStdString() << outcome.errors;
    }
    // AppStream 1.0 also wants a home page, and the project has none.
    const Outcome validated = finish(*start(
        "appstreamcli", {"validate", "--no-net", share + "metainfo/org.spinodal.Spinodal.metainfo.xml"}));
    const QStringList faults = QString(validated.output).split('\n').filter(QRegularExpression("^[EW]: "));
    EXPECT_TRUE(validated.status == 0 || (faults.size() == 1 && faults[0].endsWith("url-homepage-missing")))
        << validated.output.toStdString() << validated.errors;

    const QString page =
        finish(*start("zcat", {share + "man/man1/spinodal.1.gz"})).output.replace("\\-", "-");
    const QString help = spinodal({"--help"}).output;
    int listed = 0;
    for (const auto& entry :
         QRegularExpression(R"(\n(?:  -h, *|  | {6,12}(?=--))([a-z-]+))").globalMatch(help)) {
        EXPECT_TRUE(page.contains(QRegularExpression(R"(\.TP\n\.B.* )" + entry.captured(1))))
            << entry.captured(1).toStdString();
        ++listed;
    }
    EXPECT_GE(listed, 18);
}

}  // namespace
}  // namespace spinodal
