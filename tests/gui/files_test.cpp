#include "tests/support/files.hpp"

#include <QAction>
#include <QDragEnterEvent>
#include <QMenu>
#include <QMimeData>
#include <QSvgRenderer>

#include "engine/io/results/colormap.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/support/system/file.hpp"
#include "tests/gui/window_fixture.hpp"

namespace spinodal {
namespace {

using Files = WindowFixture;
using testing::HasSubstr;

int count_of(const QImage& image, QRgb colour) {
    int count = 0;
    for (int i = 0; i < image.width() * image.height(); ++i)
        count += image.pixel(i % image.width(), i / image.width()) == colour ? 1 : 0;
    return count;
}

TEST_F(Files, PicturesHoldTheGrid) {
    open({"grid.size=[96,64]", "fields.c.initial=step(x - 47.5) * step(15.5 - y)"});
    const Palette viridis = palette("viridis");
    const QImage exact(save("export_field_pixels", "field é.png"));
    ASSERT_EQ(exact.size(), QSize(96, 64));
    EXPECT_EQ(count_of(exact, viridis.back()), 48 * 16);
    EXPECT_EQ(exact.pixel(48, 15), viridis.back());
    EXPECT_EQ(exact.pixel(47, 15), viridis.front());

    const QImage figure(compose("field_view_figure", "figure.png"));
    EXPECT_NEAR(static_cast<double>(count_of(figure, viridis.front())) / count_of(figure, viridis.back()), 7,
                0.5);
    EXPECT_GT(count_of(figure, viridis[100]), 20);  // The colour bar.
    EXPECT_EQ(figure.width(), 2008);
    EXPECT_THAT(figure.text("Scenario").toStdString(), HasSubstr("size = [96, 64]"));

    const QImage spectrum(save("export_spectrum_pixels", "spectrum.png"));
    ASSERT_EQ(spectrum.size(), QSize(96, 64));
    EXPECT_EQ(spectrum.pixel(48, 33), palette("magma").back());
    EXPECT_GT(count_of(QImage(compose("spectrum_view_figure", "both.png")), palette("magma").front()), 1000);
}

TEST_F(Files, TablesAndChartsHoldTheRun) {
    open({"time.end=1"});
    trigger("run");
    await([&] { return sample().time == 1; });
    type("fields.c.kappa", "min(2, 3)");
    await();

    const CsvTable energy(save("export_energy_table", "energy.csv"));
    EXPECT_EQ(energy.header.join(','),
              "time,free_energy,step,dt,mean_c,min_c,max_c,length_c,newton_iterations,cg_iterations,"
              "correlation_length_c,energy_length,changes");
    EXPECT_EQ(energy.rows.size(), 102);
    EXPECT_EQ(energy.numbers("free_energy").back(), sample().energy);
    EXPECT_EQ(energy.texts("changes").join(""), "\"fields.c.kappa = min(2, 3)\"");
    const CsvTable structure(save("export_structure_table", "structure.csv"));
    EXPECT_EQ(structure.numbers("k"), session->status().run->structure.k);
    EXPECT_EQ(structure.numbers("structure_factor"), session->status().run->structure.s);

    const QImage chart(compose("energy_figure", "energy.png"));
    EXPECT_GT(count_of(chart, 0xff2a7ab9), 1000);  // The curve.
    EXPECT_GT(count_of(chart, 0xffe0701a), 20);    // The change.
    const QByteArray svg = read_file(compose("structure_figure", "structure.svg"));
    EXPECT_TRUE(QSvgRenderer(svg).isValid());
    EXPECT_THAT(svg.toStdString(), AllOf(HasSubstr("wavenumber k"), HasSubstr(">S(k)<")));
}

TEST_F(Files, AFolderThatCannotBeWrittenIsNamed) {
    open();
    for (const char* action : {"export_energy_table", "export_field_pixels", "save_as"}) {
        find<QWidget>("banner").hide();
        answer(action, path("gone/result"));
        await([&] { return !banner().empty(); });
        EXPECT_THAT(banner(), HasSubstr("Cannot write " + path("gone/result").toStdString()));
    }
}

TEST_F(Files, ASavedScenarioComesBackFromTheRecentFiles) {
    open();
    type("parameters.quench", ".5");
    EXPECT_TRUE(window->isWindowModified());
    const QString file = save("save_as", "R&D.toml");
    EXPECT_FALSE(window->isWindowModified());
    EXPECT_EQ(load_scenario(file.toStdString()), double_well({"parameters.quench=0.5"}));

    open();
    auto& recent = find<QMenu>("recent");
    emit recent.aboutToShow();
    recent.actions().at(0)->trigger();
    await();
    EXPECT_EQ(session->status().run->scenario.parameters[1].value, 0.5);
}

TEST_F(Files, ADroppedFileOpensAndABadOneChangesNothing) {
    open();
    write_text(path("good.toml").toStdString(), std::string("title = '<b>Mine</b>'\n") + double_well_text);
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path("good.toml"))});
    QDragEnterEvent enter(QPoint(), Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(window.get(), &enter);
    QCoreApplication::sendEvent(window.get(), &drop);
    await([&] { return !session->path().isEmpty(); });
    EXPECT_EQ(session->status().run->scenario.title, "<b>Mine</b>");

    write_text(path("bad.toml").toStdString(), "[grid]\nsise = [8]");
    answer("open", path("bad.toml"));
    EXPECT_THAT(banner(), AllOf(HasSubstr("line 2"), HasSubstr("grid.size")));
    EXPECT_EQ(session->path(), path("good.toml"));
}

}  // namespace
}  // namespace spinodal
