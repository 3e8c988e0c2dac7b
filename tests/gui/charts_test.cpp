#include <QAbstractButton>
#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

#include "tests/gui/window_fixture.hpp"
#include "tests/support/files.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

class Charts : public WindowFixture {
protected:
    Range times() const {
        const ChartDrawing drawn = plot("energy").drawing();
        return {drawn.x().value_at(0), drawn.x().value_at(1)};
    }
    /// Halfway up the energy chart.
    QPointF at_time(double time) const {
        const ChartDrawing drawn = plot("energy").drawing();
        return {drawn.position_of({time, 1}).x(), drawn.area().center().y()};
    }
    double share_between(double from, double to) const {
        return (at_time(to).x() - at_time(from).x()) / plot("energy").drawing().area().width();
    }
};

TEST_F(Charts, OpenOnTheSeparationAndThenOnATweak) {
    open({"time.step=", "time.end=200"});
    run_to_end();
    ASSERT_LT(session->history().rows().at(1).sample.time, 0.01);
    EXPECT_TRUE(plotted("energy").x.log);
    EXPECT_GT(share_between(10, 200), 0.5);

    type("time.end", "240");
    type("parameters.quench", "1.4");
    run_to_end();
    EXPECT_GT(share_between(200, 240), 0.5);
    EXPECT_THAT(plot("energy").drawing().reading_at(at_time(200)).join('\n').toStdString(),
                HasSubstr("quench = 1.4"));
    pick("energy_times", "energy_times_linear");
    EXPECT_NEAR(share_between(200, 240), 1.0 / 6, 0.02);
}

TEST_F(Charts, TheRollingViewHasWhatWasJustWatched) {
    open({"time.end=30"});
    run_to_end();
    save("save_checkpoint", "early.h5");
    answer("open", path("early.h5"));
    type("time.end", "35");
    run_to_end();
    pick("energy_times", "energy_times_recent");
    EXPECT_NEAR(times().low, 30, 1);
    EXPECT_NEAR(times().high, 35, 1);
}

TEST_F(Charts, AreZoomedPannedAndRead) {
    open({"time.end=40", "time.step=0.1", "output.every=1"});
    run_to_end();
    pick("energy_times", "energy_times_linear");
    const Range whole = times();
    const QPointF pivot = at_time(20);
    turn_wheel(plot("energy"), pivot);
    EXPECT_NEAR(times().width(), whole.width() / 2, 0.01);
    EXPECT_NEAR(at_time(20).x(), pivot.x(), 8);  // The labels on the left may change their width.

    const double low = times().low;
    drag(plot("energy"), at_time(25), at_time(20));
    EXPECT_NEAR(times().low, low + 5, 0.01);

    const Row& row = *std::ranges::find_if(session->history().rows(),
                                           [](const Row& each) { return each.sample.time > 24.99; });
    const QStringList reading = plot("energy").drawing().reading_at(at_time(25));
    ASSERT_EQ(reading.size(), 2);
    EXPECT_THAT(reading[0].toStdString(), testing::EndsWith("= 25"));
    EXPECT_NEAR(reading[1].section(' ', -1).toDouble(), row.sample.energy, 0.05);  // To four digits.

    QTest::mouseDClick(&plot("energy"), Qt::LeftButton);
    EXPECT_EQ(times(), whole);
    EXPECT_EQ(sample().time, 40);
}

TEST_F(Charts, AClickRewindsAndTheTableStillHasAllThatTheChartHas) {
    open({"time.end=20", "time.step=0.1", "view.speed=20"});
    run_to_end();
    pick("energy_times", "energy_times_linear");
    QTest::mouseClick(&plot("energy"), Qt::LeftButton, {}, at_time(8).toPoint());
    await([&] { return sample().time < 20; });
    for (const auto& snapshot : session->status().run->timeline)
        EXPECT_GE(std::abs(snapshot->time - 8), std::abs(sample().time - 8) - 0.2);
    EXPECT_EQ(plotted("energy").rule.value().x, sample().time);
    EXPECT_EQ(plotted("energy").curves.at(0).points.back().x(), 20);
    EXPECT_EQ(CsvTable(save("export_energy_table", "energy.csv")).numbers("time").back(), 20);
}

TEST_F(Charts, AnyPaneFillsTheWindowAndComesBack) {
    open();
    const QSize field = find<QWidget>("field_view").size();
    trigger("energy_maximise");
    await([&] { return plot("energy").width() > window->width() * 9 / 10; });
    EXPECT_FALSE(find<QWidget>("field_view").isVisible());
    trigger("field_maximise");
    await([&] { return find<QWidget>("field_view").width() > window->width() * 9 / 10; });
    EXPECT_FALSE(plot("energy").isVisible());
    trigger("field_maximise");
    await([&] { return find<QWidget>("field_view").size() == field; });
    EXPECT_TRUE(plot("energy").isVisible());
}

TEST_F(Charts, MeasuresOfDifferentSizesEachFillAnAxis) {
    open({"time.end=20", "time.step=0.1", "measures.tiny=1e-6 * c^2", "measures.huge=1e6 * c^2"});

    choose("energy_topic", "Measures");
    run_to_end();
    const PlotData& data = plotted("energy");
    ASSERT_THAT(data.strips, testing::IsSupersetOf({"tiny", "huge"}));
    std::set<std::size_t> strips;
    for (const PlotData::Curve& curve : data.curves) strips.insert(curve.strip);
    EXPECT_EQ(strips.size(), data.strips.size());
}

TEST_F(Charts, AndViewsHaveMenusThatCopyThem) {
    open({"time.end=1"});
    run_to_end();
    QClipboard& clipboard = *QGuiApplication::clipboard();
    for (const auto& [widget, name] : {std::pair("field_view", "field_view"),
                                       {"spectrum_view", "spectrum_view"},
                                       {"energy_plot", "energy"},
                                       {"structure_plot", "structure"}}) {
        clipboard.clear();
        auto& source = find<QWidget>(widget);
        QContextMenuEvent click(QContextMenuEvent::Mouse, {30, 30}, source.mapToGlobal(QPoint(30, 30)));
        QCoreApplication::sendEvent(&source, &click);
        auto& menu = find<QMenu>(widget + QString("_menu"));
        ASSERT_TRUE(menu.isVisible()) << name;
        QTest::mouseClick(&menu, Qt::LeftButton, {},
                          menu.actionGeometry(&find<QAction>(name + QString("_copy"))).center());
        EXPECT_GE(clipboard.image().width(), 900) << name;
        EXPECT_FALSE(clipboard.image().allGray()) << name;
    }
    trigger("energy_copy_points");
    EXPECT_EQ(clipboard.text().trimmed().section(',', -1).toDouble(), sample().energy);
}

}  // namespace
}  // namespace spinodal
