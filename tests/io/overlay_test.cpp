#include "engine/io/results/overlay.hpp"

#include <gmock/gmock.h>

#include <QStringEncoder>
#include <QTemporaryDir>

#include "engine/support/system/file.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Overlay> read(const std::string& text, const std::vector<std::string>& columns = {},
                          const std::string& decimal = {}) {
    const QTemporaryDir folder;
    const std::string path = folder.filePath("theirs.csv").toStdString();
    write_text(path, text);
    return read_overlays(path, columns, decimal);
}

TEST(Overlay, ATableReadsTheSameHoweverItWasSaved) {
    const QByteArray utf16 = QStringEncoder(QStringEncoder::Utf16, QStringEncoder::Flag::WriteBom)(
        QString("time\tenergy\r\n0,5\t1319,25\r\n2000\t−7\r\n"));
    const std::string titled =
        "Run 3, 2024;;\n;;\nSchritt;Zeit;Freie "
        "Energie\n1;0,5;1.319,25\n2;2.000;-7\n;;\nSumme;2000,5;1312,25\n";
    for (const std::string& text : std::vector<std::string>{
             "time,free_energy,step\n0.5,1319.25,1\n2000,-7,2\n",
             "\xef\xbb\xbfTime (s);Free Energy [J]\r\n0,5;1319,25\r\n2000;-7\r\n",
             titled,
             "sep=;\nt;F\n0.5;1319.25\n2e3;-7\n",
             "\"Énergie libre\",\"Temps\"\n\"1 319,25\",\"0,5\"\n-7,2000\n",
             "time,TotalEnergy,grad_energy\ns,J,J\n0.5,\"1,319.25\",0\n1,,0\n2000,-7,0",
             "# made by hand\n#  t   dt   F\n  0.5  1  1.31925D+03\n # a pause\n 2000  1  -7\n",
             "0.5 1319.25\r2000 -7\r",
             ",time,free_energy\n0,2000,-7\n1,0.5,1319.25\n",
             "time, free_energy,\n0.5, 1319.25,\ntime, free_energy,\n2000, -7,\n",
             utf16.toStdString(),
             "# time [s] energy [J] mass [kg]\n0.5 1319.25 9\n2000 -7 9\n",
             "mass (kg / m) time (s) energy (J / mol)\n9 0.5 1319.25\n9 2000 -7\n",
             "time, free_energy, mass\n0.5, 1319.25, 9\n2000, -7, 9\n",
             "time; free_energy; mass\n0,5; 1319,25; 9\n2000; -7; 9\n",
             "% Model: ch.mph\n% Table: Table 1\n% Time (s)      F (J)\n0.5   1319.25\n2000  -7\n",
             "%  total mass   time   free energy\n9 0.5 1319.25\n% a pause\n9 2000 -7\n",
             "time,\"mass\" [kg, dry],energy\n0.5,9,1319.25\n2000,9,-7\n",
             "time free energy\n0.500 1319.250\n2000.000 -7.000\n",
             "time,energy,step\nNaN,9,0\n0.5,1319.25,1\n2000,-7,2\n",
             "time,energy\ns,1\n0,\n0.5,1319.25\n2000,-7\n2001,"}) {
        const std::vector<Overlay> overlays = read(text);
        ASSERT_EQ(overlays.size(), 1) << text;
        EXPECT_THAT(overlays[0].energy.times, ElementsAre(0.5, 2000)) << text;
        EXPECT_THAT(overlays[0].energy.values, ElementsAre(1319.25, -7)) << text;
    }
}

TEST(Overlay, WhatIsAmbiguousIsNamed) {
    for (const auto& [text, cause] : std::map<std::string, std::string>{
             {"time,bulk_energy,grad_energy\n1,2,3\n",
              "which column holds the energy. The columns are: time, bulk_energy, grad_energy"},
             {"1,2,3\n2,3,4\n", "column 1, column 2, column 3"},
             {"time\tenergy\n1,000\t2,500\n",
              "line 2: \"1,000\" may have a decimal mark or one for thousands"},
             {"time,energy\n0,5,2,25\n1,5,2,125\n", "line 2"},
             {"time;energy\n0,5;2\n1.25;3\n", "line 3: \"1.25\" has another decimal mark"},
             {"time,energy\n1,2\n2,oops\n3,4\n", "line 3: \"oops\" is not a number"},
             {"time,energy\noops,2\n2,3\n3,4\n", "line 2: \"oops\" is not a number"},
             {"time,energy\ns,J\n1,inf\n2,3\n", "line 3: \"inf\" is not a number"},
             {"1,oops\n2,3\n", "line 1: \"oops\" is not a number"},
             {"time,energy\n1,2\n2,3\n3,oops\n", "line 4: \"oops\" is not a number"},
             {"time,energy\n1,2\n2,1e999\n3,1\n", "line 3: \"1e999\" is not a number"},
             {"time total mass energy\n1 9 2\n2 9 1\n", "which column holds the energy"},
             {"just words\n", "no line with two numbers"}}) {
        EXPECT_THAT(complaint([&table = text] { read(table); }), HasSubstr(cause));
    }
    EXPECT_THAT(read("time,bulk_energy,grad_energy\n1,2,3\n", {"1", "grad_energy"}).at(0).energy.values,
                ElementsAre(3));
}

TEST(Overlay, APointIsADecimalPointUnlessTheFileOrTheUserSaysOtherwise) {
    const auto energy = [](const std::string& text, const std::string& decimal = {}) {
        return read(text, {}, decimal).at(0).energy.values.at(0);
    };
    EXPECT_EQ(energy("time energy\n1.000 319.043\n"), 319.043);
    EXPECT_EQ(energy("time;energy\n1.000;319.043\n2.000;0,5\n"), 319043);
    EXPECT_EQ(energy("time;energy\n1.000;319.043\n", "comma"), 319043);
    EXPECT_EQ(energy("time;energy\n1,000;319,043\n", "comma"), 319.043);
    EXPECT_EQ(energy("time;energy\n1,000;319,043\n", "point"), 319043);
    EXPECT_THROW(energy("time;energy\n1,000;319,043\n"), OpenChoice);
}

TEST(Overlay, EachRunOfATableIsACurveOfItsOwn) {
    EXPECT_EQ(read("seed,time,free_energy\n1,0,9\n1,1,8\n1,2,7\n1,3,6\n2,0,9\n2,1,8\n2,2,6\n2,3,5\n").size(),
              2);
    EXPECT_THAT(read("t,F\n2,7\n0,9\n3,6\n1,8\n").at(0).energy.values, ElementsAre(9, 8, 7, 6));
}

}  // namespace

}  // namespace spinodal
