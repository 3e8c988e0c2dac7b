#include <QAbstractButton>
#include <QAction>
#include <QListWidget>
#include <QSpinBox>
#include <QTabBar>

#include "engine/io/results/colormap.hpp"
#include "tests/gui/window_fixture.hpp"
#include "ui/views/section_view.hpp"

namespace spinodal {
namespace {

using Compare = WindowFixture;
using testing::DoubleNear;
using testing::Pointwise;

/// Of its picture. A run with adaptive steps may be up to a step ahead of that.
double time_of(WatchedRun& run) {
    return run.frame().caption.sample.time;
}

TEST_F(Compare, ADuplicateGoesOnAsTheRunWouldHaveWithItsSettings) {
    const Overrides settings{"time.end=5", "time.step=0.125"};
    std::array<std::vector<double>, 2> alone;
    for (const std::size_t place : {0, 1}) {
        open(settings);
        run_to_end();
        type("time.end", "20");
        if (place == 1) type("parameters.quench", "0.5");
        run_to_end();
        alone.at(place) = field();
    }

    open(settings);
    run_to_end();
    QTest::keyClick(&find<QWidget>("field_view"), Qt::Key_D, Qt::ControlModifier);
    await();
    type("time.end", "20");  // For both.
    EXPECT_EQ(field(1), field(0));
    type("parameters.quench", "0.5");
    run_to_end();
    EXPECT_THAT(field(0), Pointwise(DoubleNear(1e-12), alone[0]));
    EXPECT_THAT(field(1), Pointwise(DoubleNear(1e-12), alone[1]));

    EXPECT_EQ(find<QTabBar>("run_tabs").tabText(0), "quench = 1");
    ASSERT_EQ(plotted("energy").curves.size(), 2);
    EXPECT_EQ(plotted("energy").curves[1].name, "quench = 0.5");
    EXPECT_EQ(plotted("energy").curves[1].points.back().y(), sample().energy);
    EXPECT_EQ(plotted("structure").curves.size(), 2);
}

TEST_F(Compare, FourRunsWithTheirOwnStepsKeepOneClock) {
    open({"time.step=", "time.end=1e6"});
    for (const char* quench : {"0.3", "1.5", "-0.2"}) {
        trigger("duplicate");
        await();
        type("parameters.quench", quench);
        await();
    }
    EXPECT_FALSE(find<QAction>("duplicate").isEnabled());
    for (const double time : {3, 30}) {
        run_past(time);
        pixels("field_view");
        for (std::size_t place = 1; place < 4; ++place)
            EXPECT_NEAR(time_of(session->run(place)), time_of(session->run(0)), 1e-12);
    }
    const double before = time_of(session->run(3));
    trigger("step");
    await([&] { return time_of(session->run(3)) > before; });
    EXPECT_NEAR(time_of(session->run(3)), time_of(session->run(0)), 1e-12);

    QTest::mouseClick(&find<QWidget>("field_view_of_run_2"), Qt::LeftButton);
    EXPECT_EQ(find<QWidget>("parameters.quench").property("text"), "0.3");
    answer_question(QMessageBox::Discard);
    trigger("close_run");
    await();
    EXPECT_EQ(session->run(1).label(), "quench = 1.5");
    EXPECT_TRUE(find<QWidget>("field_view_of_run_4").isHidden());
    trigger("reset");
    await();
    EXPECT_EQ(session->run(2).status().run->sample.time, 0);
}

TEST_F(Compare, ViewsZoomTogetherAndShowTheDifference) {
    open({"fields.c.initial=0"});
    trigger("duplicate");
    await();
    type("fields.c.initial", "step(x - 31.5) - 0.5");
    trigger("reset");
    find<QAbstractButton>("difference").click();
    const QImage difference = pixels("difference_view_of_run_2");
    EXPECT_EQ(at(difference, 0.75, 0.5), palette("blue-red").back());
    EXPECT_EQ(at(difference, 0.25, 0.5), palette("blue-red").front());
    // The first run has no range of its own, and lies in the middle of the second's.
    EXPECT_NEAR(qGreen(at(pixels("field_view"), 0.5, 0.5)), qGreen(palette("viridis")[128]), 2);

    auto& second = find<SectionView>("field_view_of_run_2");
    turn_wheel(second, second.rect().center() + QPoint(30, 20));
    ASSERT_LT(second.viewport().extent[0], 0.9);
    for (const char* other : {"field_view", "difference_view_of_run_2"}) {
        EXPECT_NEAR(find<SectionView>(other).viewport().extent[0], second.viewport().extent[0], 0.01);
        EXPECT_NEAR(find<SectionView>(other).viewport().start[0], second.viewport().start[0], 0.01);
    }
}

TEST_F(Compare, ASweepFillsItsThumbnailsAndOneOpensLive) {
    open({"time.end=1000", "time.step=0.2"});
    const Scenario before = session->scenario();
    trigger("sweep");
    type("sweep_values", "0, 0.3", false);
    type("sweep_end", "30", false);
    type("sweep_folder", path("both"), false);
    find<QSpinBox>("sweep_seeds").setValue(1);
    find<QDialog>("sweep_dialog").accept();
    auto& list = find<QListWidget>("sweep_thumbnails");
    const auto is_filled = [&](int place) {
        return !list.item(place)->icon().pixmap(64).toImage().allGray();
    };
    await([&] { return list.count() == 2 && is_filled(0) && is_filled(1); });
    EXPECT_EQ(list.item(1)->text(), "mean = 0.3");
    EXPECT_EQ(session->scenario(), before);

    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.item(1)).center());
    await([&] { return sample().time >= 30; });
    EXPECT_NEAR(sample().fields[0].mean, 0.3, 0.01);
}

}  // namespace
}  // namespace spinodal
