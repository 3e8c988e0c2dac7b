#include <QCheckBox>
#include <QLabel>
#include <QOpenGLWidget>
#include <QSlider>
#include <QStatusBar>
#include <QToolButton>

#include "engine/io/results/colormap.hpp"
#include "tests/gui/window_fixture.hpp"
#include "ui/plots/scale.hpp"
#include "ui/views/section_view.hpp"
#include "ui/widgets/ticks.hpp"

namespace spinodal {
namespace {

using Views = WindowFixture;

constexpr QRgb lowest = 0xff440154;
constexpr QRgb highest = 0xfffde725;
/// High in the top right quarter of a square of 64.
constexpr const char* corner = "fields.c.initial=step(x - 31.5) * step(31.5 - y)";

TEST_F(Views, TheFieldHasItsOrientationAspectAndColours) {
    open({corner, "grid.length=[64,32]", "grid.origin=[0,16]"});
    const QImage field = pixels("field_view");
    EXPECT_NEAR(field.width(), 2 * field.height(), 2);
    EXPECT_EQ(at(field, 0.75, 0.25), highest);
    EXPECT_EQ(at(field, 0.25, 0.25), lowest);
    EXPECT_EQ(at(field, 0.75, 0.75), lowest);

    choose("view.colormap", "grey");
    EXPECT_EQ(at(pixels("field_view"), 0.75, 0.25), 0xffffffff);
    type("range_low", "-1");
    type("range_high", "3.01");
    EXPECT_EQ(at(pixels("field_view"), 0.75, 0.25), palette("grey")[127]);
}

TEST_F(Views, SharedAndCopiedTexturesGiveTheSamePixels) {
    open({}, false);
    const std::array copied{pixels("field_view"), pixels("spectrum_view")};
    show_tab("Grid");
    EXPECT_THAT(find<QLabel>("textures").text().toStdString(), testing::HasSubstr("copied"));
    open({}, true);
    EXPECT_EQ(pixels("field_view"), copied[0]);
    EXPECT_EQ(pixels("spectrum_view"), copied[1]);
    std::cout << "The second window says: " << find<QLabel>("textures").text().toStdString() << '\n';
}

TEST_F(Views, TilingRepeatsTheBoxAndDraggingPans) {
    open({corner});
    find<QCheckBox>("tile").click();
    const QImage tiled = pixels("field_view");
    const double box = std::min(tiled.width(), tiled.height()) / 2.0;
    const auto in_boxes = [&](const QImage& image, double x, double y) {
        return image.pixel(qRound(image.width() / 2.0 + x * box), qRound(image.height() / 2.0 + y * box));
    };
    EXPECT_EQ(in_boxes(tiled, 0.25, -0.25), highest);
    EXPECT_EQ(in_boxes(tiled, -0.75, 0.75), highest);
    EXPECT_EQ(in_boxes(tiled, -0.25, -0.25), lowest);

    QWidget* view = &find<SectionView>("field_view");
    const QPoint start = view->rect().center();
    const QPoint end = start - QPoint(qRound(box / 2), 0);
    QTest::mousePress(view, Qt::LeftButton, {}, start);
    QTest::mouseMove(view, end);
    QTest::mouseRelease(view, Qt::LeftButton, {}, end);
    EXPECT_EQ(in_boxes(pixels("field_view"), -0.25, -0.25), highest);
}

TEST_F(Views, TheSpectrumShowsAWaveAsTwoSpots) {
    open({"fields.c.initial=0.1*cos(2*pi*(8*x + 16*y)/64)"});
    find<QToolButton>("whole_spectrum").click();
    const QImage spectrum = pixels("spectrum_view");
    const Palette magma = palette("magma");
    EXPECT_EQ(at(spectrum, 40.5 / 64, 48.5 / 64), magma.back());
    EXPECT_EQ(at(spectrum, 24.5 / 64, 16.5 / 64), magma.back());
    EXPECT_EQ(at(spectrum, 40.5 / 64, 16.5 / 64), magma.front());
}

TEST_F(Views, A3dGridShowsTheChosenSlice) {
    open({"grid.size=[12,10,9]", "fields.c.initial=step(z - 5.5)"});
    EXPECT_EQ(at(pixels("field_view"), 0.5, 0.5), lowest);
    QTest::keyClick(&find<QSlider>("slice_depth"), Qt::Key_End);
    EXPECT_EQ(at(pixels("field_view"), 0.5, 0.5), highest);
    choose("slice_axis", "Plane at y");
    const QImage side = pixels("field_view");
    EXPECT_EQ(at(side, 0.5, 0.3), lowest);
    EXPECT_EQ(at(side, 0.5, 0.83), highest);
}

TEST_F(Views, A1dGridShowsItsProfile) {
    open({"grid.size=[32]", "fields.c.initial=step(x - 15.5)"});
    const QImage profile = pixels("field_view");
    EXPECT_EQ(at(profile, 0.75, 0.5), highest);
    EXPECT_EQ(at(profile, 0.25, 0.5), window->palette().base().color().rgb());
    EXPECT_EQ(at(profile, 0.25, 0.99), lowest);
}

/// Also run at other screen scales.
class Pointer : public WindowFixture {
protected:
    std::string reading_at(QPoint position) {
        QMouseEvent move(QEvent::MouseMove, position, position, Qt::NoButton, {}, {});
        QCoreApplication::sendEvent(&find<SectionView>("field_view"), &move);
        pixels("field_view");
        return window->statusBar()->currentMessage().toStdString();
    }
};

TEST_F(Pointer, ReadsTheCellThatIsDrawnUnderItAtAnyZoom) {
    open({"fields.c.initial=0.25 * step(0.5 - abs(x - 50) - abs(y - 9))"});
    find<QCheckBox>("smooth").click();
    const auto* canvas = find<SectionView>("field_view").findChild<QOpenGLWidget*>();
    const QPoint cell =
        canvas->pos() + QPoint(qRound(50.5 / 64 * canvas->width()), qRound(9.5 / 64 * canvas->height()));
    for (int zooms = 0; zooms < 3; ++zooms) {
        EXPECT_EQ(reading_at(cell), "x = 50   y = 9   c = 0.25");
        const QImage field = pixels("field_view");
        EXPECT_NEAR(field.width(), canvas->width() * canvas->devicePixelRatioF(), 1);
        EXPECT_EQ(field.pixel((cell - canvas->pos()) * canvas->devicePixelRatioF()), highest);
        turn_wheel(find<SectionView>("field_view"), cell);
    }
    EXPECT_THAT(reading_at(cell - QPoint(canvas->width() / 8, 0)), testing::StartsWith("x = 49   y = 9 "));
}

TEST_F(Pointer, AtRestFollowsAViewThatMovesBeneathIt) {
    open();
    auto& view = find<SectionView>("field_view");
    const auto* canvas = view.findChild<QOpenGLWidget*>();
    const QPoint place = canvas->pos() + QPoint(canvas->width() / 2, canvas->height() / 4);
    const QPoint in_window = view.mapTo(window.get(), place);
    const std::string before = reading_at(place);

    window->resize(window->width(), window->height() - 90);
    await();
    pixels("field_view");
    const std::string at_rest = window->statusBar()->currentMessage().toStdString();
    EXPECT_NE(at_rest, before);
    EXPECT_EQ(at_rest, reading_at(view.mapFrom(window.get(), in_window)));
}

TEST(Scale, LooksAlikeInAnyUnit) {
    for (const bool log : {false, true}) {
        const auto shares = [&](double unit) {
            Scale scale({{}, log});
            for (const double value : {3.1, 3.7}) scale.include(value * unit);
            return std::array{scale.share_of(3.1 * unit), scale.share_of(3.7 * unit)};
        };
        EXPECT_GT(shares(1)[1] - shares(1)[0], 0.8);
        for (const double unit : {1e-20, 1e20})
            EXPECT_THAT(shares(unit), testing::Pointwise(testing::DoubleNear(1e-9), shares(1)));
    }
}

TEST(Ticks, AreRoundAndDistinct) {
    const auto labels = [](const std::vector<Tick>& ticks) {
        QStringList texts;
        for (const Tick& tick : ticks) texts << tick.label;
        return texts.join(' ').toStdString();
    };
    EXPECT_EQ(labels(linear_ticks({-1.04, 1.03}, 5)), "−1.0 −0.5 0 0.5 1.0");
    EXPECT_EQ(labels(linear_ticks({319.0401, 319.0432}, 4)), "319.041 319.042 319.043");
    EXPECT_EQ(labels(linear_ticks({0, 3e6}, 3)), "0 10⁶ 2×10⁶ 3×10⁶");
    EXPECT_EQ(labels(log_ticks({-1, 3}, 4)), "0.1 1 10 100 1000");
    EXPECT_EQ(labels(log_ticks({2, 2.5}, 3)), "100 200 300");
    EXPECT_EQ(labels(linear_ticks({0.3, 0.3}, 5)), "0.3");
}

}  // namespace
}  // namespace spinodal
