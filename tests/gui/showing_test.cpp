// Looks, mirrors, probes, the gallery and presentations.

#include <QAbstractButton>
#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QOpenGLWidget>
#include <QSlider>

#include "engine/io/results/colormap.hpp"
#include "engine/model/reading/reader.hpp"
#include "tests/gui/window_fixture.hpp"
#include "ui/widgets/labels.hpp"

namespace spinodal {
namespace {

using Showing = WindowFixture;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Showing, EachViewHasItsOwnColoursAndTheScenarioKeepsThem) {
    open({"fields.c.initial=step(x - 31.5)", "measures.twice=2 * c", "view.beside=['twice']"});
    pixels("field_view");
    QTest::mouseClick(&find<QWidget>("beside_view_1"), Qt::LeftButton);
    choose("view.colormap", "grey");
    type("range_low", "0");
    type("range_high", "4.01");
    const QString file = save("save_as", "looks.toml");
    open();
    answer("open", file);
    session->set_running(false);
    trigger("reset");
    await([&] { return sample().step == 0; });

    EXPECT_EQ(at(pixels("beside_view_1"), 0.75, 0.5), palette("grey")[127]);
    EXPECT_EQ(at(pixels("field_view"), 0.75, 0.5), palette("viridis").back());
}

TEST_F(Showing, AQuarterIsMirroredIntoTheWhole) {
    open({"grid.boundary=no-flux", "fields.c.initial=step(16 - x) * step(32 - y)"});
    pick("mirror", "mirror_all");
    const Palette viridis = palette("viridis");
    for (const QImage& whole : {pixels("field_view"), bare_figure("whole.png")}) {
        for (const double side : {-1, 1}) {
            EXPECT_EQ(at(whole, 0.5 + 0.1 * side, 0.3), viridis.back());
            EXPECT_EQ(at(whole, 0.5 + 0.1 * side, 0.7), viridis.back());
            EXPECT_EQ(at(whole, 0.5 + 0.15 * side, 0.5), viridis.front());
            EXPECT_EQ(at(whole, 0.5, 0.5 + 0.3 * side), viridis.front());
        }
    }
    // A stroke on an image lands in the box.
    find<QAbstractButton>("tool_brush").click();
    type("brush_radius", "3");
    pixels("field_view");
    drag(find<QWidget>("field_view"), cell(8, 8), cell(8, 8));
    EXPECT_EQ(at(pixels("field_view"), 1 - 8.5 / 128, 1 - 8.5 / 128), viridis.back());
    EXPECT_NEAR(field().at(119 % 64 * 65), 1, 0.01);
}

TEST_F(Showing, AClickPlacesAProbeAndAnotherTakesItAway) {
    open({"fields.c.initial=x / 64 - y / 640"});
    find<QAbstractButton>("tool_probe").click();
    pixels("field_view");
    QTest::mouseClick(&find<QWidget>("field_view"), Qt::LeftButton, {}, cell(48, 10).toPoint());
    await();
    EXPECT_THAT(session->scenario().probes, ElementsAre(ElementsAre(48, 10)));
    EXPECT_THAT(sample().fields[0].probes, ElementsAre(testing::DoubleNear(47.0 / 64, 1e-12)));
    await([&] { return plotted("history").y.name.startsWith("probed"); });
    QTest::mouseClick(&find<QWidget>("field_view"), Qt::LeftButton, {}, cell(48, 10).toPoint());
    EXPECT_TRUE(session->scenario().probes.empty());
}

TEST_F(Showing, AFamilyHasTheSpectrumOfAllItsMembers) {
    open();
    // The first member is dead, and the second a wave of length 16.
    session->open(read_scenario("grid.size = [64, 64]\nview.show = 'composite'\n[fields.g]\ncount = 2\nrate "
                                "= '1e-9 * lap(g)'\ninitial = '(i - 1) * cos(2 * pi * x / 16)'",
                                "family.toml"),
                  {});
    session->set_running(false);
    find<QDockWidget>("structure").raise();
    await([&] { return !plotted("structure").curves.empty(); });
    EXPECT_NEAR(std::ranges::max(plotted("structure").curves[0].points, {}, &QPointF::y).x(),
                std::numbers::pi / 8, 0.02);
}

TEST_F(Showing, NeitherABannerNorTheBrushMovesTheField) {
    open({"time.end=0.02"});
    const auto place = [&] {
        const auto* canvas = find<QWidget>("field_view").findChild<QOpenGLWidget*>();
        return QRect(canvas->mapTo(window.get(), QPoint()), canvas->size());
    };
    pixels("field_view");
    const QRect before = place();
    run_to_end();
    await([&] { return !banner().empty(); });
    EXPECT_EQ(place(), before);
    find<QAbstractButton>("tool_brush").click();
    pixels("field_view");
    EXPECT_EQ(place(), before);
}

TEST_F(Showing, TypingReplacesAFormulaAndThenShortcutsWork) {
    open({"time.end=1e6"});
    auto& line = find<QWidget>("model.free_energy");
    QTest::mouseClick(&find<QWidget>("model.free_energy.math"), Qt::LeftButton);
    ASSERT_TRUE(line.hasFocus());
    QTest::keyClicks(&line, "c^4 - c^2");
    QTest::keyClick(&line, Qt::Key_Return);
    EXPECT_EQ(session->scenario().free_energy, "c^4 - c^2");

    find<QWidget>("parameters.mean").setFocus();
    type("parameters.mean", "0.1");
    await();
    QTest::keyClick(window->windowHandle(), Qt::Key_Space);
    await([&] { return session->status().running; });
    bool has_opened = false;
    on_dialog([&](QDialog& dialog) {
        has_opened = dialog.objectName() == "composer";
        dialog.close();
        return true;
    });
    QTest::keyClick(window->windowHandle(), Qt::Key_E, Qt::ControlModifier);
    EXPECT_TRUE(has_opened);
}

TEST_F(Showing, TheGalleryHasTheEquationAndTheSizeAndAFlowOpensOnItsArrows) {
    open();
    on_dialog([&](QDialog& dialog) {
        auto& list = find<QListWidget>("presets");
        list.setCurrentItem(list.findItems("PFHub benchmark 5a", Qt::MatchExactly).at(0));
        EXPECT_THAT(find<QLabel>("preset_size").text().toStdString(), HasSubstr("160 × 32"));
        list.setCurrentItem(list.findItems("Gray-Scott", Qt::MatchExactly).at(0));
        EXPECT_THAT(find<QWidget>("preset_equation").accessibleName().toStdString(), HasSubstr("feed"));
        dialog.reject();
        return true;
    });
    trigger("open_gallery");
    open_preset("PFHub benchmark 5a");
    await([&] { return find<QWidget>("vector_layer").isVisible(); });
}

TEST_F(Showing, APresentationHasLargeTypeChosenSlidersAndStepsToClick) {
    open({"time.end=1", "presentation.sliders=['quench']",
          "presentation.steps=[{ text = 'Make <b>droplets', set = ['parameters.mean=0.4'], reset = true }]"});
    const QSize before = find<QWidget>("field_view").size();
    QTest::keyClick(window->windowHandle(), Qt::Key_F5);
    await();
    auto& presenter = find<QDockWidget>("presenter");
    EXPECT_FALSE(find<QWidget>("settings").isVisible());
    EXPECT_GT(presenter.fontInfo().pixelSize(), 1.4 * window->fontInfo().pixelSize());
    ASSERT_EQ(presenter.findChildren<QSlider*>().size(), 1);
    QTest::keyClick(presenter.findChild<QSlider*>(), Qt::Key_PageUp);
    EXPECT_GT(session->scenario().parameters[1].value, 1);

    auto& steps = find<QLabel>("presentation_steps");
    EXPECT_THAT(steps.text().toStdString(), HasSubstr("&lt;b&gt;droplets"));
    const int line = steps.fontMetrics().height();
    QTest::mouseClick(&steps, Qt::LeftButton, {}, {3 * line, steps.height() / 2 + line / 2 + 3});
    await([&] { return sample().time == 1; });
    EXPECT_NEAR(sample().fields[0].mean, 0.4, 0.01);

    QTest::keyClick(window->windowHandle(), Qt::Key_F5);
    await([&] { return find<QWidget>("field_view").size() == before; });
}

TEST(Labels, HaveGreekLettersAndPowers) {
    EXPECT_EQ(with_symbols("phi"), "φ");
    EXPECT_EQ(with_symbols("graphite"), "graphite");
    EXPECT_EQ(number_text(1280, 3), "1280");
    EXPECT_EQ(number_text(-1.28e9, 3), "−1.28×10⁹");
}

}  // namespace
}  // namespace spinodal
