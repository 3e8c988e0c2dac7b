#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QDir>
#include <QDockWidget>
#include <QMessageBox>
#include <QOpenGLWidget>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>
#include <QToolButton>

#include "engine/io/raster/raster.hpp"
#include "engine/io/results/checkpoint.hpp"
#include "tests/gui/window_fixture.hpp"
#include "tests/support/files.hpp"
#include "ui/plots/plot_data.hpp"
#include "ui/recovery.hpp"
#include "ui/views/section_view.hpp"

namespace spinodal {
namespace {

class Painting : public WindowFixture {
protected:
    void choose_tool(const char* name) {
        find<QToolButton>(name).click();
        pixels("field_view");
    }

    void stroke(QPointF from, QPointF to) {
        drag(find<SectionView>("field_view"), from, to);
        pixels("field_view");
    }
};

/// Also run at other screen scales.
using PointerOfTheBrush = Painting;

TEST_F(PointerOfTheBrush, PaintsTheCellUnderIt) {
    open({"fields.c.initial=0"});
    choose_tool("tool_brush");
    type("brush_radius", "0.5");
    stroke(cell(50.4, 8.6), cell(50.4, 8.6));
    const std::vector<double> painted = field();
    EXPECT_NEAR(painted[9 * 64 + 50], 1, 1e-9);
    EXPECT_NEAR(std::accumulate(painted.begin(), painted.end(), 0.0), 1, 1e-9);
}

/// docs/micrograph.md
TEST_F(Painting, AMicrographIsImportedPaintedProbedAndAged) {
    open({"time.step=0.2", "time.end=1000"});
    micrograph().save(path("micrograph.tif"));
    on_dialog([&](QDialog& dialog) {
        if (dialog.objectName() != "import_dialog") return false;
        find<QSpinBox>("crop_height").setValue(128);
        type("import_blur", "1", false);
        choose("import_mapping", "Threshold");
        find<QSpinBox>("import_points").setValue(96);
        find<QCheckBox>("import_walls").click();
        dialog.accept();
        return true;
    });
    answer("import", path("micrograph.tif"));
    session->set_running(false);
    await();
    EXPECT_FALSE(find<QWidget>("parameters.mean.slider").isEnabled());
    EXPECT_TRUE(find<QWidget>("parameters.mean.unused").isVisible());
    bool has_reopened = false;
    on_dialog([&](QDialog& dialog) {
        EXPECT_EQ(dialog.objectName(), "import_dialog");
        EXPECT_EQ(find<QSpinBox>("crop_height").value(), 128);
        EXPECT_EQ(find<QWidget>("import_mapping").property("currentText"), "Threshold");
        has_reopened = dialog.close();
        return true;
    });
    QTest::mouseClick(&find<QWidget>("fields.c.initial.math"), Qt::LeftButton);
    await([&] { return has_reopened; });
    find<QDockWidget>("analysis").raise();
    choose("analysis_topic", "Droplets");
    await([&] { return plotted("analysis").note.startsWith("6 droplets with c >"); });
    EXPECT_EQ(session->scenario().length, (std::vector<double>{96, 64}));

    const double mean = sample().fields[0].mean;
    choose_tool("tool_brush");
    find<QCheckBox>("brush_mass").click();
    stroke(cell(16, 16), cell(48, 16));
    await([&] { return plotted("analysis").note.startsWith("5 droplets"); });
    EXPECT_NEAR(sample().fields[0].mean, mean, 1e-14);

    choose_tool("tool_line");
    stroke(cell(16, 16), cell(16, 48));
    await([&] {
        return !plotted("analysis").curves.empty() && plotted("analysis").curves[0].points.size() == 33;
    });
    EXPECT_EQ(plotted("analysis").curves[0].points[15], QPointF(15, field()[31 * 96 + 16]));

    run_to_end();
    EXPECT_EQ(decode_raster(read_file(save("export_field_array", "aged.npy")).toStdString()).values, field());
}

TEST_F(Painting, StrokesOnARunningFieldAreUndoneOneByOne) {
    open({"time.step=", "view.speed=5"});
    choose_tool("tool_brush");
    trigger("run");
    await([&] { return sample().time > 1; });
    const double mean = sample().fields[0].mean;
    stroke(cell(5, 5), cell(20, 9));
    const double painted = sample().fields[0].mean;
    EXPECT_GT(painted, mean + 0.01);
    stroke(cell(40, 40), cell(40, 50));
    const double time = sample().time;
    await([&] { return sample().time > time; });

    for (const double expected : {painted, mean}) {
        await([&] { return find<QAction>("undo").isEnabled(); });
        EXPECT_THAT(find<QAction>("undo").text().toStdString(),
                    testing::HasSubstr("the stroke, and go to t = "));
        trigger("undo");
        await();
        EXPECT_THAT(banner(), testing::HasSubstr("Undid the stroke. That took the run from t = "));
        EXPECT_NEAR(sample().fields[0].mean, expected, 1e-14);
    }
    EXPECT_TRUE(session->status().running);
    EXPECT_EQ(session->undo_text(), "");
}

TEST_F(Painting, TheTimelineGoesBackAndForthAndBranches) {
    open({"time.step=", "time.end=10", "view.speed=8"});
    run_to_end();
    const Sample end = sample();
    const std::size_t rows = session->history().rows().size();
    type("view.speed", "");
    auto& slider = find<QSlider>("timeline");
    const auto go = [&](Qt::Key key) {
        QTest::keyClick(&slider, key);
        await();
    };
    go(Qt::Key_Home);
    EXPECT_EQ(sample().time, 0);
    go(Qt::Key_End);
    EXPECT_EQ(sample().step, end.step);
    go(Qt::Key_Home);
    go(Qt::Key_Right);
    EXPECT_GT(sample().time, 0);
    EXPECT_EQ(session->history().rows().size(), rows);
    EXPECT_FALSE(session->scenario().speed);
    run_to_end();
    EXPECT_EQ(sample(), end);
    EXPECT_EQ(session->history().rows().size(), rows);

    go(Qt::Key_Home);
    type("parameters.quench", "2");
    run_to_end();
    EXPECT_GT(sample().fields[0].max, 1);
    EXPECT_EQ(plotted("energy").curves.back().points.back(), QPointF(10, end.energy));
    go(Qt::Key_Home);
    EXPECT_EQ(session->scenario().parameters[1].value, 1);
}

TEST_F(Painting, ACheckpointCarriesOnBitForBitAndUnsavedWorkIsAskedAbout) {
    open({"time.step=", "time.end=5"});
    choose_tool("tool_brush");
    stroke(cell(5, 5), cell(20, 9));
    run_to_end();
    answer_question(QMessageBox::Cancel);
    EXPECT_FALSE(window->close());
    answer_question(QMessageBox::Save);
    answer_file_dialog(path("mine.h5"));
    EXPECT_TRUE(window->close());
    window->show();
    const auto run_on = [&] {
        type("time.end", "10");
        run_to_end();
        return read_file(save("export_energy_table", QString("energy%1.csv").arg(session->path().size())));
    };
    const QByteArray unbroken = run_on();
    EXPECT_TRUE(unbroken.contains("brush"));

    open();
    answer("open", path("mine.h5"));
    await([&] { return sample().time == 5 && !session->status().running; });
    EXPECT_EQ(run_on(), unbroken);
    answer_question(QMessageBox::Discard);
    open_preset("Spinodal decomposition");
    EXPECT_EQ(session->scenario().title, "Spinodal decomposition");
}

TEST_F(Painting, WorkThatACrashLeftIsOffered) {
    open();
    choose_tool("tool_brush");
    stroke(cell(5, 5), cell(20, 9));
    const QDir recovery(path("data/spinodal/spinodal/recovery"));
    const auto is_kept = [&] {
        const QFileInfoList kept = recovery.entryInfoList({"*.h5"});
        return !kept.empty() &&
               read_checkpoint(kept.front().filesystemFilePath()).rows.back().sample == sample();
    };
    await(is_kept);
    const Stopwatch since_kept;
    stroke(cell(30, 25), cell(40, 9));
    await(is_kept);
    EXPECT_LT(since_kept.seconds(), 8);  // So small a checkpoint is renewed every two seconds.
    const Sample painted = sample();
    window->offer_recovery();
    EXPECT_EQ(window->findChild<QMessageBox*>(), nullptr);  // Its window is alive.
    QFile::copy(recovery.filePath(recovery.entryList({"*.h5"}).front()), recovery.filePath("crashed.h5"));

    open();
    EXPECT_EQ(recovery.entryList(QDir::Files), QStringList{"crashed.h5"});
    window->offer_recovery();
    find<QMessageBox>("recovery_question").defaultButton()->click();
    await();
    QTest::qWait(200);
    EXPECT_FALSE(session->status().running);
    EXPECT_EQ(sample().time, painted.time);
    EXPECT_NEAR(sample().fields[0].mean, painted.fields[0].mean, 1e-14);
    EXPECT_TRUE(session->run().has_unsaved_work(INFINITY));
}

TEST(Recovery, LosesAtMostHalfAMinuteAndWritesNoMoreThanItMust) {
    for (const double writing : {0.001, 0.3, 1.0, 4.0, 12.0})
        EXPECT_LT(Recovery::interval_after(writing) + writing, 30) << writing;
    for (const double writing : {0.001, 0.3, 1.0}) EXPECT_GE(Recovery::interval_after(writing), 20 * writing);
}

TEST_F(Painting, ATimelineWithoutRoomOffersToTakeMore) {
    open({"view.timeline_memory=0.01"});
    EXPECT_FALSE(find<QSlider>("timeline").isEnabled());
    ASSERT_TRUE(find<QToolButton>("timeline_cure").isVisible());
    find<QToolButton>("timeline_cure").click();
    await([&] { return find<QSlider>("timeline").isEnabled(); });
    EXPECT_TRUE(find<QToolButton>("timeline_cure").isHidden());
}

}  // namespace

}  // namespace spinodal
