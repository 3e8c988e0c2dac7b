#include <QAbstractButton>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QMenu>
#include <QProcess>
#include <QRegularExpression>
#include <QSvgRenderer>

#include "engine/io/results/colormap.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/support/system/file.hpp"
#include "tests/gui/window_fixture.hpp"
#include "ui/dialogs/composer.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

class Composing : public WindowFixture {
protected:
    void add(const QString& panel) {
        emit find<QWidget>("figure_add").findChild<QMenu*>()->aboutToShow();
        trigger("figure_add_" + panel);
    }
    QImage preview() {
        await([&] { return dynamic_cast<Composer&>(find<QDialog>("composer")).is_up_to_date(); });
        return find<QLabel>("figure_preview").pixmap().toImage();
    }
};

TEST_F(Composing, AFigureHasItsSizeInEachFormatAndTheCommandRepeatsIt) {
    open({"time.end=16", "time.step=0.125", "view.speed=100"});
    run_to_end();
    const QImage png(compose("export_figure", "figure.png", [&] {
        const QImage first = preview();
        add("spectrum");
        add("strip");
        type("panel_times", "2, 8, 16");
        find<QDoubleSpinBox>("figure.width").setValue(127);
        find<QDoubleSpinBox>("figure.height").setValue(101.6);
        find<QDoubleSpinBox>("figure.dpi").setValue(200);
        find<QDoubleSpinBox>("figure.font_size").setValue(6);
        choose("figure.letters", "A, B, C");
        EXPECT_NE(preview(), first);
        EXPECT_NEAR(1.0 * preview().width() / preview().height(), 1.25, 0.01);
    }));
    EXPECT_EQ(png.size(), QSize(1000, 800));
    EXPECT_NEAR(png.dotsPerMeterX(), 200 / 0.0254, 1);

    const QByteArray svg = read_file(compose("export_figure", "figure.svg"));
    EXPECT_TRUE(QSvgRenderer(svg).isValid());
    EXPECT_THAT(svg.toStdString(), AllOf(HasSubstr("width=\"127mm\""), HasSubstr(">D<"), HasSubstr("t = 8"),
                                         HasSubstr("free energy F")));
    // In points.
    EXPECT_TRUE(QString::fromLatin1(read_file(compose("export_figure", "figure.pdf")).replace('\0', ' '))
                    .contains(QRegularExpression(R"(MediaBox \[0 0 360\.?0* 288\.?0*\])")));

    const QString scenario = save("save_as", "paper.toml");
    EXPECT_EQ(load_scenario(scenario.toStdString()).figure.panels.size(), 4);
    ASSERT_EQ(QProcess::execute(program(), {"figure", scenario, "--out", path("again.png")}), 0);
    EXPECT_EQ(QImage(path("again.png")), png);
}

TEST_F(Composing, TakesEveryChartThatItOffersAndAMeasureOfTheSameName) {
    open({"time.end=30", "time.step=0.2", "output.probes=[[3, 4]]", "measures.energy=c^2"});
    run_to_end();
    const QByteArray svg = read_file(compose("export_figure", "all.svg", [&] {
        for (const ChartName& chart : chart_names(session->scenario()))
            add(QString::fromStdString(chart.name));
        add("(energy)");
    }));
    EXPECT_EQ(session->scenario().figure.panels.size(), 19);
    EXPECT_EQ(svg.count(">t = 30<"), 2);  // The field, and the measure.
}

TEST_F(Composing, KeepsTheZoom) {
    // High in a square of 16 about the centre.
    open({"fields.c.initial=step(8 - abs(x - 31.5)) * step(8 - abs(y - 31.5))"});
    trigger("zoom_in");
    const QImage screen = pixels("field_view");
    const QImage figure = bare_figure("zoomed.png");
    const Palette viridis = palette("viridis");
    EXPECT_NEAR(1.0 * figure.width() / figure.height(), 1.0 * screen.width() / screen.height(), 0.01);
    for (const QImage& image : {screen, figure}) {
        EXPECT_EQ(at(image, 0.5, 0.32), viridis.back());
        EXPECT_EQ(at(image, 0.5, 0.1), viridis.front());
    }
}

}  // namespace
}  // namespace spinodal
