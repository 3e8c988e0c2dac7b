#include <QAbstractButton>
#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QSlider>

#include "engine/io/results/colormap.hpp"
#include "tests/gui/window_fixture.hpp"
#include "tests/support/files.hpp"

namespace spinodal {
namespace {

using Materials = WindowFixture;

TEST_F(Materials, ASecondFieldIsAddedShownAndRemoved) {
    open({"grid.size=[24,18]", "fields.c.initial=step(x - 11.5)"});
    add_named("field", "d");
    ASSERT_EQ(sample().fields.size(), 2);
    type("fields.d.initial", "step(y - 8.5)");
    trigger("reset");
    choose("view.field", "d");
    const Palette viridis = palette("viridis");
    EXPECT_EQ(at(pixels("field_view"), 0.25, 0.75), viridis.back());
    EXPECT_EQ(at(pixels("field_view"), 0.75, 0.25), viridis.front());

    choose("view.show", "composite");
    const QImage composite = pixels("field_view");
    EXPECT_EQ(at(composite, 0.75, 0.25), 0xff000000 | field_colour(0));
    EXPECT_EQ(at(composite, 0.25, 0.75), 0xff000000 | field_colour(1));
    EXPECT_EQ(at(composite, 0.25, 0.25), 0xff000000);
    EXPECT_EQ(at(QImage(save("export_field_pixels", "composite.png")), 0.25, 0.75),
              0xff000000 | field_colour(1));

    find<QAbstractButton>("fields.d.rate.remove").click();
    await();
    EXPECT_EQ(sample().fields.size(), 1);
}

TEST_F(Materials, ThePotentialHasItsOwnRange) {
    open({"grid.size=[24,18]", "fields.c.initial=2"});
    choose("view.show", "potential");
    pixels("field_view");
    EXPECT_NEAR(session->frame().caption.range.low, 6, 1e-9);
}

TEST_F(Materials, WallsAndAMaskKeepTheField) {
    open({"grid.size=[24,18]", "fields.c.initial=step(x - 11.5)"});
    find<QAbstractButton>("grid.boundary.x").click();
    const Palette viridis = palette("viridis");
    EXPECT_EQ(at(pixels("field_view"), 0.003, 0.5), viridis.front());  // Not blended with the far side.
    EXPECT_THAT(session->scenario().boundary, testing::ElementsAre("no-flux", "periodic"));
    type("grid.mask", "y - 5.5");
    const QImage masked = pixels("field_view");
    EXPECT_EQ(at(masked, 0.75, 0.2), window->palette().base().color().rgb());
    EXPECT_EQ(at(masked, 0.75, 0.8), viridis.back());
    EXPECT_NEAR(sample().fields[0].mean, 0.5, 1e-12);
}

TEST_F(Materials, AParameterBecomesARampAndADefinitionComesAndGoes) {
    open({"grid.size=[24,18]"});
    type("parameters.quench", "1 + 100 * t");
    trigger("step");
    await([&] { return find<QLabel>("now").text() == "= 2"; });
    type("parameters.quench", "0.5");
    EXPECT_TRUE(window->findChild<QSlider*>("parameters.quench.slider") != nullptr);

    add_named("definition", "h");
    EXPECT_EQ(session->scenario().definitions.size(), 1);
    type("definitions.h", "");
    EXPECT_TRUE(session->scenario().definitions.empty());
}

TEST_F(Materials, UnitsReachTheAxesAndTheTablesAsText) {
    open({"units.time==1+1", "units.length=nm"});
    type("units.energy", "eV");
    await([&] { return find<QWidget>("energy_plot").isVisible(); });

    await([&] { return plotted("energy").y.name == "free energy F (eV)"; });
    EXPECT_EQ(plotted("energy").x.name, "time t (=1+1)");
    const CsvTable table(save("export_energy_table", "energy.csv"));
    EXPECT_EQ(table.texts("time_unit").front(), "\"'=1+1\"");
    EXPECT_EQ(table.texts("length_unit").front(), "\"nm\"");
}

TEST_F(Materials, ThePhasesChartSaysWhyNothingSeparates) {
    open();
    find<QDockWidget>("landscape").raise();
    const QLabel& note = find<QLabel>("landscape_note");
    await([&] { return note.text().startsWith("Unstable"); });
    type("parameters.mean", "0.8");
    await([&] { return note.text().startsWith("Metastable"); });
    const PlotData& data = plotted("landscape");
    EXPECT_NEAR(data.rule.value().x, 0.8, 0.01);
    EXPECT_NEAR(data.curves.at(1).points.back().x(), 1, 1e-9);
}

/// The canvas's pixels that are neither background nor a grey edge of the box: how many, and their centre.
std::pair<int, QPointF> matter(const QImage& image) {
    int count = 0;
    QPointF sum;
    for (int i = 0; i < image.width() * image.height(); ++i) {
        const QPoint pixel(i % image.width(), i / image.width());
        if (image.pixelColor(pixel).hsvSaturation() < 60) continue;
        ++count;
        sum += pixel - image.rect().center();
    }
    return {count, sum / std::max(1, count)};
}

TEST_F(Materials, TheVolumeIsDrawnTurnedClippedAndExported) {
    // A ball in the upper half, on the side of high x.
    open({"grid.size=[12,10,9]", "fields.c.initial=tanh(2.5 - sqrt((x - 8.5)^2 + (y - 4.5)^2 + (z - 5.5)^2))",
          "view.style=isosurface"});
    const auto [whole, place] = matter(pixels("volume_view"));
    EXPECT_GT(whole, 5000);
    EXPECT_GT(place.x(), 20);
    EXPECT_LT(place.y(), 0);

    EXPECT_GT(matter(bare_figure("ball.png")).first, whole);

    for (int i = 0; i < 18; ++i) QTest::keyClick(&find<QWidget>("volume_view"), Qt::Key_Left);
    EXPECT_LT(matter(pixels("volume_view")).second.x(), -20);
    trigger("fit");
    type("view.level", "0.9");
    EXPECT_LT(matter(pixels("volume_view")).first, whole / 2);
    EXPECT_GT(find<QSlider>("level").value(), 90);
    type("view.level", "");
    await();
    EXPECT_NEAR(find<QLineEdit>("view.level").placeholderText().toDouble(), 0, 0.1);
    choose("view.style", "volume");
    EXPECT_NEAR(matter(pixels("volume_view")).first, whole, 0.35 * whole);

    find<QAbstractButton>("clip").click();
    QTest::keyClick(&find<QSlider>("slice_depth"), Qt::Key_Home);
    EXPECT_EQ(matter(pixels("volume_view")).first, 0);
    choose("view.style", "planes");
    EXPECT_GT(matter(pixels("volume_view")).first, 2 * whole);
}

}  // namespace
}  // namespace spinodal
