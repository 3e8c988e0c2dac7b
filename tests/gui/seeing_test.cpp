#include <QDockWidget>
#include <QLabel>
#include <QOpenGLWidget>
#include <QSpinBox>
#include <cmath>

#include "engine/io/results/colormap.hpp"
#include "tests/gui/window_fixture.hpp"
#include "ui/views/overlays.hpp"
#include "ui/views/section_view.hpp"
#include "ui/views/volume_scene.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

class Seeing : public WindowFixture {
protected:
    const Caption& caption() const { return session->frame().caption; }
};

constexpr const char* wave = "fields.c.initial=cos(pi * x / 32)";

TEST_F(Seeing, DefinitionsAndMeasuresLieSideBySideWithoutTouchingTheRun) {
    open({wave, "definitions.slope=dx(c)", "measures.power=c^2", "view.show=slope"});
    choose("view.show", "field");
    choose("view.show", "slope");
    pick("beside", "beside_power");
    pick("beside", "beside_c");
    const Palette viridis = palette("viridis");
    EXPECT_EQ(at(pixels("field_view"), 48.5 / 64, 0.5), viridis.back());
    EXPECT_EQ(at(pixels("beside_view_1"), 32.5 / 64, 0.5), viridis.back());
    EXPECT_EQ(at(pixels("beside_view_2"), 32.5 / 64, 0.5), viridis.front());
    EXPECT_NEAR(caption().range.high, std::numbers::pi / 32, 1e-12);
    EXPECT_NEAR(caption().beside.at(0).range.high, 1, 1e-12);
    EXPECT_EQ(session->history().rows().size(), 1);
    EXPECT_TRUE(session->scenario().output_fields.empty());

    trigger("zoom_in");
    EXPECT_LT(find<SectionView>("beside_view_2").viewport().extent[0], 0.9);
    pick("beside", "beside_c");
    EXPECT_TRUE(find<QWidget>("beside_view_2").isHidden());
    trigger("fit");
    find<QWidget>("smooth").setProperty("checked", false);
    const QImage figure = bare_figure("two.png");
    EXPECT_EQ(figure.width(), 1600);
    EXPECT_NEAR(figure.height(), 800, 20);  // There is a gap between the two.
    EXPECT_EQ(at(figure, 0.5 + 32.5 / 128, 0.5), viridis.back());
}

TEST_F(Seeing, ContoursLieAtTheirLevelOnScreenAndInAFigure) {
    open({wave});
    QTest::keyClick(&find<QSpinBox>("contours"), Qt::Key_Up);
    for (const QImage& image : {pixels("field_view"), bare_figure("contour.png")}) {
        std::vector<double> dark;
        for (int x = image.width() / 5; x < image.width() * 3 / 10; ++x) {
            if (qGreen(image.pixel(x, image.height() / 2)) < 70)
                dark.push_back(64.0 * (x + 0.5) / image.width() - 0.5);
        }
        EXPECT_THAT(dark, AllOf(Not(testing::IsEmpty()), testing::Each(testing::DoubleNear(16, 0.15))));
    }
}

TEST_F(Seeing, ArrowsAndStreamlinesFollowAVector) {
    open({wave});
    add_named("definition", "whirl");
    type("definitions.whirl", "vector(32 - y, x - 32)");
    choose("view.vectors", "whirl");
    pixels("field_view");
    EXPECT_TRUE(find<QWidget>("vector_layer").isVisible());
    const QRectF area(0, 0, 640, 640);
    const QPointF centre(325, 325);
    const QList<QPolygonF> arrows = vector_paths(caption(), {}, area, false).toSubpathPolygons();
    EXPECT_GT(arrows.size(), 1000);
    for (qsizetype i = 0; i < arrows.size(); i += 2) {
        const QLineF shaft(arrows[i].front(), arrows[i].back());
        EXPECT_NEAR(shaft.angleTo(QLineF(centre, shaft.center())), 90, 0.5);
    }
    const QImage with_arrows = find<QWidget>("vector_layer").grab().toImage();
    choose("view.vector_style", "streamlines");
    pixels("field_view");
    EXPECT_NE(find<QWidget>("vector_layer").grab().toImage(), with_arrows);
    const QList<QPolygonF> lines = vector_paths(caption(), {}, area, true).toSubpathPolygons();
    EXPECT_GT(lines.size(), 40);
    for (qsizetype i = 0; i < lines.size(); i += 2)
        EXPECT_NEAR(QLineF(centre, lines[i].front()).length(), QLineF(centre, lines[i].back()).length(), 0.5);
    choose("view.vectors", "no vectors");
    pixels("field_view");
    EXPECT_TRUE(find<QWidget>("vector_layer").isHidden());
}

TEST_F(Seeing, TheGrowthRateFollowsTheMeanAndItsAxesTakeRanges) {
    open({wave + std::string(" / 10 + mean")});
    find<QDockWidget>("growth").raise();
    await([&] { return plotted("growth").rule.has_value(); });
    EXPECT_NEAR(plotted("growth").rule->x, std::sqrt(0.5), 1e-6);
    EXPECT_THAT(plotted("growth").note.toStdString(), HasSubstr("length 8.89"));

    const double start = plot("growth").drawing().position_of({0, 0}).x();
    type("growth_x_low", "0.5", false);
    type("growth_y_high", "-9", false);
    EXPECT_EQ(find<QLabel>("growth_ranges_error").text(), "The low end comes first.");
    type("growth_y_high", "0.5", false);
    EXPECT_NEAR(plot("growth").drawing().position_of({0.5, 0}).x(), start, 10);
    EXPECT_EQ(plotted("growth").y.high, 0.5);

    type("parameters.mean", "0.7");
    await([&] { return plotted("growth").note.startsWith("No small wave"); });
}

TEST_F(Seeing, TheStateIsDraggedAcrossThePhaseDiagram) {
    open();
    find<QDockWidget>("landscape").raise();
    choose("landscape_topic", "Diagram: quench");
    await([&] { return plotted("landscape").handle.has_value(); });
    for (const QPointF& point : plotted("landscape").curves.at(0).points)
        EXPECT_NEAR(point.x() * point.x(), point.y(), 1e-6);
    for (const QPointF& point : plotted("landscape").curves.at(2).points)
        EXPECT_NEAR(3 * point.x() * point.x(), point.y(), 1e-6);

    drag(plot("landscape"), plot("landscape").drawing().position_of(plotted("landscape").handle->point),
         plot("landscape").drawing().position_of({0.9, 1.5}));
    await([&] { return plotted("landscape").note.startsWith("Metastable"); });
    EXPECT_NEAR(sample().fields[0].mean, 0.9, 0.01);
    EXPECT_NEAR(session->scenario().parameters[1].value, 1.5, 0.01);
}

TEST(VolumeLabels, NeverCollideOrLeaveTheCanvas) {
    const QFontMetrics font{QFont()};
    const QRect canvas(0, 0, 300, 200);
    for (const std::array<double, 3> sides : {std::array{64.0, 64.0, 64.0}, {1000, 10, 10}, {5, 5, 400}}) {
        Caption caption;
        caption.grid.length = sides;
        for (int view = 0; view < 24 * 13 * 2; ++view) {
            VolumeScene scene;
            scene.orbit = {15.0 * (view % 24), 15.0 * (view / 24 % 13) - 90};
            if (view >= 24 * 13) scene.orbit.zoom_by(8);
            const auto labels = scene.labels(caption, canvas.size(), font);
            for (int i = 0; i < 3; ++i) {
                ASSERT_TRUE(canvas.contains(labels.at(i).place)) << view;
                ASSERT_FALSE(labels.at(i).place.intersects(labels.at((i + 1) % 3).place)) << view;
            }
        }
    }
}

}  // namespace
}  // namespace spinodal
