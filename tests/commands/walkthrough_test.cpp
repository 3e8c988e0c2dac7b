// The commands of docs/coarsening.md and docs/micrograph.md.

#include <QImage>
#include <QJsonArray>
#include <QSvgRenderer>

#include "tests/commands/command_fixture.hpp"

namespace spinodal {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

using Walkthrough = Commands;

TEST_F(Walkthrough, MeasureACoarseningLaw) {
    const Outcome outcome = spinodal({"sweep", "coarsening", "--seeds", "4", "--out", "law"});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    const CsvTable exponents(path("law/exponents.csv"));
    EXPECT_THAT(exponents.numbers("exponent"),
                ElementsAre(DoubleNear(0.316, 0.025), DoubleNear(0.332, 0.025), DoubleNear(0.323, 0.025)));
    EXPECT_THAT(exponents.numbers("low"), testing::Pointwise(testing::Lt(), exponents.numbers("exponent")));
    EXPECT_THAT(exponents.numbers("high"), testing::Pointwise(testing::Gt(), exponents.numbers("exponent")));
    EXPECT_EQ(exponents.texts("finite_size").join(' '), "false false false");

    const CsvTable means(path("law/means.csv"));
    const std::vector<double> times = means.numbers("time");
    const auto row = std::ranges::find(times, 200) - times.begin();
    for (const auto& [column, length] :
         {std::pair("length_c", 17.6), {"correlation_length_c", 6.74}, {"energy_length", 8.61}})
        EXPECT_NEAR(means.numbers(column).at(row), length, 0.03 * length) << column;
    EXPECT_THAT(QImage(path("law/lengths.png")).text("Scenario").toStdString(),
                HasSubstr("fit = [200, 2000]"));
    EXPECT_FALSE(QImage(path("law/contact.png")).allGray());

    ASSERT_EQ(spinodal({"plot", "law/seed=1", "--chart", "collapse", "--out", "collapse.csv"}).status, 0);
    const CsvTable collapse(path("collapse.csv"));
    std::map<QString, double> peaks;
    for (const QStringList& point : collapse.rows)
        peaks[point[0]] = std::max(peaks[point[0]], point[2].toDouble());
    ASSERT_EQ(peaks.size(), 4);
    for (const auto& [time, peak] : peaks)
        EXPECT_NEAR(peak / peaks.begin()->second, 1, 0.3) << time.toStdString();

    ASSERT_EQ(spinodal({"plot", "law/seed=1", "--overlay", "law/seed=2", "--out", "energy.svg"}).status, 0);
    EXPECT_TRUE(QSvgRenderer(path("energy.svg")).isValid());
    EXPECT_THAT(read_file(path("energy.svg")).toStdString(), HasSubstr("seed=2"));
}

TEST_F(Walkthrough, AgeAMicrograph) {
    micrograph().save(path("micrograph.tif"));
    const QJsonObject before =
        analyze({"micrograph.tif", "--crop", "0,0,192,128", "--blur", "1", "--spacing", "0.5"});
    EXPECT_EQ(before["droplets"], 6);

    const QString initial =
        "{ file = 'micrograph.tif', crop = [0, 0, 192, 128], blur = 1, threshold = 'auto', range = [-1, 1] }";
    const Outcome outcome = run("aged", {"fields.c.initial=" + initial, "grid.size=[96,64]", "time.step=0.2",
                                         "time.end=1000", "output.times=[0]"});
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    const std::vector<double> start = array("aged/snapshots/c_0000.npy", "(64, 96");
    EXPECT_NEAR(start.at(16 * 96 + 16), 1, 1e-12);
    EXPECT_NEAR(start.at(48 * 96 + 26), -1, 1e-12);

    const QJsonObject after = analyze({"aged"});
    EXPECT_LT(after["droplets"].toInt(), 6);
    EXPECT_NEAR(after["mean"].toDouble(), 2 * before["droplet_fraction"].toDouble() - 1, 1e-12);
    EXPECT_GT(after["droplet_mean_radius"].toDouble(), before["droplet_mean_radius"].toDouble());
    const CsvTable energy(path("aged/energy.csv"));
    const QJsonObject of_array = analyze({"aged/c.npy"});
    EXPECT_NEAR(of_array["length"].toDouble(), energy.numbers("length_c").back(), 1e-10);
    EXPECT_NEAR(of_array["correlation_length"].toDouble(), energy.numbers("correlation_length_c").back(),
                1e-6);
    EXPECT_EQ(of_array["droplet_volumes"], after["droplet_volumes"]);

    ASSERT_EQ(spinodal({"export", "aged", "--out", "aged.png", "--width", "1000"}).status, 0);
    EXPECT_EQ(QImage(path("aged.png")).width(), 1000);
    ASSERT_EQ(spinodal({"plot", "aged", "--chart", "profile", "--line", "0,16,95,16", "--out", "profile.csv"})
                  .status,
              0);
    EXPECT_EQ(CsvTable(path("profile.csv")).rows.at(16).at(2).toDouble(),
              array("aged/c.npy", "(64, 96").at(16 * 96 + 16));
}

}  // namespace

}  // namespace spinodal
