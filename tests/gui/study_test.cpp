#include <fmt/format.h>
#include <QAction>
#include <QComboBox>
#include <QDialog>
#include <QDockWidget>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTableView>
#include <QTableWidget>
#include <QTimer>

#include "engine/model/reading/reader.hpp"
#include "engine/support/system/file.hpp"
#include "tests/gui/window_fixture.hpp"
#include "tests/support/files.hpp"
#include "ui/dialogs/job_dialog.hpp"
#include "ui/plots/bar_chart.hpp"
#include "ui/publish/video.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

class Study : public WindowFixture {
protected:
    void await_job(const QString& name) {
        auto& dialog = dynamic_cast<JobDialog&>(find<QDialog>(name));
        await([&] { return !dialog.is_working(); });
    }
    std::string log() const { return find<QPlainTextEdit>("job_log").toPlainText().toStdString(); }
};

/// docs/coarsening.md, on a smaller grid.
TEST_F(Study, TheFitIsDraggedSavedAndRepeatedOverSeeds) {
    open({"time.step=0.2", "time.end=1000"});
    find<QDockWidget>("analysis").raise();
    run_to_end();
    await([&] { return plotted("analysis").span == Range{100, 1000}; });
    EXPECT_THAT(plotted("analysis").note.toStdString(), HasSubstr("quarter of the box"));

    Plot& chart = plot("analysis");
    for (const auto& [from, to] : {std::pair(100, 30), {1000, 90}}) {
        drag(chart, {chart.drawing().position_of(QPointF(from, 1)).x(), 60},
             {chart.drawing().position_of(QPointF(to, 1)).x(), 60});
    }
    EXPECT_THAT(load_scenario(save("save_as", "fit.toml").toStdString()).fit,
                testing::ElementsAre(testing::DoubleNear(30, 0.5), testing::DoubleNear(90, 0.5)));
    EXPECT_THAT(plotted("analysis").note.toStdString(), Not(HasSubstr("quarter of the box")));
    const QString exponent = plotted("analysis").curves.at(0).name.section("∝ t^", 1);
    choose("analysis_topic", "S(k) collapse");
    EXPECT_EQ(plotted("analysis").curves.size(), 4);
    choose("analysis_topic", "Histogram");
    await([&] { return !plotted("analysis").curves.empty(); });
    EXPECT_NEAR(std::abs(std::ranges::max(plotted("analysis").curves[0].points, {}, &QPointF::y).x()), 1,
                0.1);

    trigger("sweep");
    type("sweep_values", "0, 0.2", false);
    type("sweep_folder", path("law"), false);
    find<QSpinBox>("sweep_seeds").setValue(1);
    find<QDialog>("sweep_dialog").accept();
    find<QDialog>("sweep_dialog").reject();
    await_job("sweep_dialog");
    EXPECT_THAT(log(), HasSubstr("0 of 2 runs are finished"));
    find<QDialog>("sweep_dialog").accept();
    await_job("sweep_dialog");
    EXPECT_THAT(log(), AllOf(HasSubstr("mean=0: 2π/⟨k⟩ ∝ t^" + exponent.toStdString()),
                             HasSubstr("2 of 2 runs are finished")));
    EXPECT_TRUE(QFile::exists(path("law/lengths.svg")));
}

TEST_F(Study, ARunIsVerifiedAndFittedAndItsTableEdited) {
    open({"time.end=1", "tables.depth=[1.5]", "model.free_energy=(c^2 - quench * depth[1])^2 / 4",
          "fields.c.initial=0"});
    QAbstractItemModel& table = *find<QTableView>("tables.depth").model();
    ASSERT_TRUE(table.setData(table.index(0, 0), "2"));

    // A field that stays at 0 has F = V (2 quench)²/4.
    trigger("verify");
    await_job("verify_dialog");
    const double energy = plotted("verify").curves.at(0).points.back().y();
    EXPECT_THAT(find<QDialog>("verify_dialog").findChild<QPlainTextEdit*>()->toPlainText().toStdString(),
                HasSubstr("Nothing needs to change"));

    write_text(path("data.csv").toStdString(), fmt::format("time,energy\n0.1,{0}\n0.2,{0}\n", energy / 4));
    trigger("fit_to_data");
    type("fit_data", path("data.csv"), false);
    type("fit_keys", "depth", false);
    find<QDialog>("fit_dialog").accept();
    await_job("fit_dialog");
    find<QPushButton>("fit_apply").click();
    EXPECT_NEAR(table.data(table.index(0, 0), Qt::EditRole).toDouble(), 1, 1e-4);
}

TEST_F(Study, AVerifiedRunHasBandsOfErrorUntilItIsChanged) {
    open({"time.end=20", "time.step=1", "time.stabilizer=2"});
    run_to_end();
    trigger("verify");
    await_job("verify_dialog");
    const double error = plotted("verify").curves.at(0).band.back();
    EXPECT_GT(error, 1);
    EXPECT_NEAR(plotted("energy").curves.at(0).band.back(), error, 1e-6 * error);

    session->edit("parameters.quench", "0.5");
    EXPECT_EQ(session->run().verification(), nullptr);
}

TEST_F(Study, OtherRunsAndFilesLieOverTheEnergy) {
    open({"time.end=1"});
    run_to_end();
    trigger("overlay_keep");
    write_text(path("theirs.csv").toStdString(), "t;a;b\n0,5;1;900,5\n1;1;800\n");
    on_dialog([&](QDialog& dialog) {
        if (!dialog.findChild<QComboBox*>("energy_column")) return false;
        choose("energy_column", "b");
        dialog.accept();
        return true;
    });
    answer("overlay_file", path("theirs.csv"));
    trigger("reset");
    await([&] { return sample().step == 0; });
    ASSERT_EQ(plotted("energy").curves.size(), 3);
    EXPECT_EQ(plotted("energy").curves[1].points.back().x(), 1);
    EXPECT_EQ(plotted("energy").curves[2].name, "theirs");
    EXPECT_EQ(plotted("energy").curves[2].points.front(), QPointF(0.5, 900.5));
}

TEST_F(Study, EarlierTimesAndAScatteringCurveLieOverTheStructureFactor) {
    open({"time.end=3", "output.every=1"});
    find<QDockWidget>("structure").raise();
    run_to_end();
    on_dialog([&](QDialog& dialog) {
        if (dialog.objectName() != "structure_times_dialog") return false;
        type("structure_times_list", "1, 2", false);
        dialog.accept();
        return true;
    });
    trigger("structure_times");
    await([&] { return plotted("structure").curves.size() == 3; });
    EXPECT_EQ(plotted("structure").curves[1].name, "t = 1");

    const std::vector<QPointF> first = plotted("structure").curves[1].points;
    QString table = "q,other,measured\n";
    for (const QPointF& point : first)
        table += QString("%1,1,%2\n").arg(point.x(), 0, 'g', 17).arg(40 * point.y());
    write_text(path("saxs.csv").toStdString(), table.toStdString());
    on_dialog([&](QDialog& dialog) {
        if (!dialog.findChild<QComboBox*>("intensity_column")) return false;
        choose("intensity_column", "measured");
        dialog.accept();
        return true;
    });
    answer("structure_file", path("saxs.csv"));
    EXPECT_THAT(plotted("structure").note.toStdString(), HasSubstr("saxs is 40 × S(k) at t = 1,"));
    EXPECT_NEAR(plotted("structure").curves.back().points[3].y() / first[3].y(), 1, 1e-5);
    trigger("structure_clear");
    EXPECT_EQ(plotted("structure").curves.size(), 1);
}

TEST_F(Study, AFigureOfThePatternIsTickedAndRecorded) {
    open({"time.end=0.1", "fields.c.initial=cos(2 * pi * (x + 0.5) / 32)"});
    show_tab("Solver");
    find<QAbstractButton>("output.morphology.interface_area").click();
    run_to_end();
    EXPECT_NEAR(session->history().rows().back().sample.measure("interface_area_c"), 4 * 64, 1e-6);
}

TEST_F(Study, AMovieIsOfACopyOfTheRun) {
    ASSERT_TRUE(can_write_mp4());
    open({"time.end=1"});
    run_to_end();
    trigger("export_movie");
    choose("movie_start", "on from here");
    choose("movie_kind", "MP4");
    type("movie_to", "2", false);
    find<QSpinBox>("movie_frames").setValue(3);
    answer_file_dialog(path("film.mp4"));
    find<QDialog>("movie_dialog").accept();
    await_job("movie_dialog");
    EXPECT_THAT(log(), HasSubstr("Saved"));
    EXPECT_TRUE(read_file(path("film.mp4")).contains("free_energy"));
    EXPECT_EQ(sample().time, 1);
}

TEST_F(Study, TheWorkbenchTimesCancelsAndExports) {
    open();
    session->set_running(true);
    await([&] { return session->status().running; });
    find<QPushButton>("open_workbench").click();
    auto& dialog = find<QDialog>("workbench_dialog");
    const auto start = [&](const char* size) {
        find<QComboBox>("workbench_size").setCurrentText(size);
        dialog.accept();
    };
    start("4");
    EXPECT_THAT(dialog.findChild<QLabel*>("dialog_error")->text().toStdString(), HasSubstr("from 8 to"));

    start("1048576");
    await([&] { return !session->status().running; });
    dialog.reject();
    await_job("workbench_dialog");
    EXPECT_TRUE(dialog.isVisible());
    await([&] { return session->status().running; });

    find<QSpinBox>("workbench_batch").setValue(3);
    start("12");
    await_job("workbench_dialog");
    EXPECT_THAT(find<QLabel>("workbench_title").text().toStdString(),
                AllOf(HasSubstr("12 points, a batch of 3"), HasSubstr("Fastest: vkfft")));
    const auto& table = find<QTableWidget>("workbench_table");
    ASSERT_EQ(table.rowCount(), 21);
    EXPECT_EQ(table.item(0, 4)->text(), "It takes only powers of two.");

    answer_file_dialog(path("fft.csv"));
    find<QPushButton>("workbench_export").click();
    choose("workbench_figure", "time");
    const auto& bars = dynamic_cast<BarChart&>(find<QWidget>("workbench_chart")).bars();
    EXPECT_EQ(bars.at(0).text, "cannot run");
    EXPECT_EQ(CsvTable(path("fft.csv")).numbers("microseconds").at(19), bars.at(19).value);
    EXPECT_NEAR(table.item(19, 1)->text().toDouble(), bars.at(19).value, 0.01 * bars.at(19).value);
    find<QPushButton>("workbench_use").click();
    await([&] { return session->status().run->resolved.backend == "vkfft"; });
}

TEST_F(Study, ASparseRunGainsSlotsAndGoesBackToBeforeThat) {
    open();
    session->open(
        load_scenario("polycrystal", {"grid.size=[48,32]", "grid.length=[48,32]", "parameters.grains=8",
                                      "fields.g.count=1000", "fields.g.slots=2", "time.end=2"}),
        {});
    await([&] { return session->status().run && session->status().run->sample.time == 2; });
    await();
    EXPECT_GT(session->scenario().field_count(), 2);
    for (const Row& row : session->history().rows())
        ASSERT_EQ(row.sample.fields.size(), session->scenario().field_count());
    EXPECT_FALSE(session->start_is_pending());
    session->rewind_to(0);
    await();
    EXPECT_EQ(session->status().run.value().sample.time, 0);
    EXPECT_EQ(banner(), "");
}

}  // namespace

}  // namespace spinodal
