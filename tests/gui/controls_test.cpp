#include <QAction>
#include <QComboBox>
#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QOpenGLWidget>
#include <QPushButton>
#include <QSlider>
#include <QTextEdit>
#include <QToolButton>
#include <random>

#include "tests/gui/window_fixture.hpp"
#include "ui/plots/chart_pane.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

using Controls = WindowFixture;

TEST_F(Controls, RunPauseStepAndReset) {
    open({"time.end=0.5"});
    const Sample first = sample();
    QTest::keyClick(window.get(), Qt::Key_Period);
    await([&] { return sample().step == 1; });
    QTest::keyClick(window.get(), Qt::Key_Space);
    await([&] { return !banner().empty(); });
    EXPECT_THAT(banner(), HasSubstr("end time"));
    EXPECT_EQ(find<QLabel>("status_time").text(), "t = 0.5");
    EXPECT_EQ(find<QLabel>("status_step").text(), "step 50");
    EXPECT_EQ(find<QAction>("run").text(), "Run");

    trigger("run");
    await([&] { return sample().time > 0.5; });
    trigger("run");
    await([&] { return !session->status().running; });
    QTest::keyClick(window.get(), Qt::Key_R, Qt::ControlModifier);
    await();
    EXPECT_EQ(sample(), first);
    EXPECT_EQ(session->history().rows().size(), 1);
}

TEST_F(Controls, DraggingASliderChangesTheRunAndMarksTheCurve) {
    open({"time.step=0.05", "time.end=40"});
    trigger("run");
    await([&] { return sample().time == 40; });
    auto& slider = find<QSlider>("parameters.quench.slider");
    const QPoint beyond(slider.width() + 20, slider.height() / 2);
    QTest::mousePress(&slider, Qt::LeftButton, {}, slider.rect().center());
    QTest::mouseMove(&slider, beyond);
    QTest::mouseRelease(&slider, Qt::LeftButton, {}, beyond);
    EXPECT_EQ(find<QLineEdit>("parameters.quench").text(), "2");
    type("time.end", "60");
    await();
    trigger("run");
    await([&] { return sample().time == 60; });
    EXPECT_EQ(plotted("energy").curves.at(0).points.back().x(), 60);
    EXPECT_NEAR(sample().fields[0].max, std::sqrt(2), 0.1);
    ASSERT_FALSE(plotted("energy").marks.empty());
    EXPECT_EQ(plotted("energy").marks.back().point.x(), 40);
    EXPECT_NEAR(plotted("structure").rule.value().x, 1, 1e-4);
}

TEST_F(Controls, TheMeanShiftsLiveAndAnotherStartWaitsForReset) {
    open();
    const double mean = sample().fields[0].mean;
    type("parameters.mean", "0.25");
    await();
    EXPECT_NEAR(sample().fields[0].mean, mean + 0.25, 1e-14);
    EXPECT_EQ(banner(), "");

    type("fields.c.initial", "-0.5");
    await([&] { return !banner().empty(); });
    find<QFrame>("banner").findChild<QPushButton*>()->click();
    await();
    EXPECT_NEAR(sample().fields[0].mean, -0.5, 1e-14);
}

TEST_F(Controls, ABadFormulaIsExplainedInPlaceAndKept) {
    open();
    type("model.free_energy", "(c^2 - qench)^2");
    EXPECT_THAT(error_of("model.free_energy"), AllOf(HasSubstr("qench"), HasSubstr("quench")));
    EXPECT_EQ(session->scenario(), double_well());

    type("model.free_energy", "c * log(c)");
    await();
    EXPECT_THAT(error_of("model.free_energy"), HasSubstr("not finite"));
    EXPECT_EQ(find<QTextEdit>("model.free_energy").toPlainText(), "c * log(c)");
    EXPECT_EQ(session->scenario(), double_well());

    QTest::keyClick(&find<QTextEdit>("model.free_energy"), Qt::Key_Escape);
    EXPECT_EQ(error_of("model.free_energy"), "");
    EXPECT_EQ(find<QTextEdit>("model.free_energy").toPlainText(), "(c^2 - quench)^2 / 4");
}

TEST_F(Controls, SizePrecisionAndDeviceKeepTheField) {
    open({"time.step=0.1", "time.end=40"});
    trigger("run");
    await([&] { return sample().time == 40; });
    const Sample before = sample();
    const auto expect_kept = [&] {
        await();
        EXPECT_EQ(sample().time, before.time);
        EXPECT_NEAR(sample().energy, before.energy, 1e-4 * before.energy);
    };
    type("grid.size", "96 x 64");
    expect_kept();
    EXPECT_EQ(session->frame().caption.grid.size, (Size3{96, 64, 1}));
    type("grid.size", "64, 64");
    choose("fft.precision", "single");
    expect_kept();
    EXPECT_EQ(session->status().run->scenario.precision, "single");
    for (const Device& device : list_devices()) {
        choose("device", QString::fromStdString(device.name));
        expect_kept();
    }
}

TEST_F(Controls, AGridTooBigOrABlowUpLosesNothing) {
    open();
    const Sample before = sample();
    type("grid.size", "1000000 x 1000000");
    await();
    EXPECT_THAT(banner(), HasSubstr("largest grid that fits"));
    EXPECT_EQ(session->scenario(), double_well());
    EXPECT_EQ(sample(), before);

    type("time.step", "100");
    trigger("run");
    await([&] { return banner().find("blew up") != std::string::npos; });
    EXPECT_FALSE(session->status().running);
    EXPECT_LT(sample().fields[0].max, 4);
    type("time.step", "0.01");
    const std::int64_t stopped = sample().step;
    trigger("run");
    await([&] { return sample().step > stopped + 100; });
    EXPECT_EQ(banner(), "");
}

TEST_F(Controls, TheSchemeChangesLiveAndItsWorkIsPlotted) {
    open({"time.step=0.1", "time.end=10"});
    trigger("run");
    await([&] { return sample().time == 10; });
    type("time.step", "");
    type("time.cg_tolerance", "1e-3");
    type("output.probes", "[[3, 4], [9, 9]]");
    type("time.end", "300");
    await();
    EXPECT_EQ(sample().time, 10);
    trigger("run");
    await([&] { return sample().time == 300 && !session->status().running; });
    EXPECT_EQ(find<QLabel>("scheme_in_use").text(), "bdf3, adaptive");
    EXPECT_EQ(session->status().run->resolved.cg_tolerance, 1e-3);

    find<QDockWidget>("history").raise();
    choose("history_topic", "Step size");
    await([&] {
        return !plotted("history").curves.empty() && plotted("history").curves[0].points.back().x() == 300;
    });
    EXPECT_EQ(plotted("history").curves[0].points.at(1).y(), 0.1);
    EXPECT_GT(plotted("history").curves[0].points.back().y(), 0.5);
    choose("history_topic", "Iterations");
    EXPECT_EQ(plotted("history").curves.at(0).points.back().y(), sample().cg_iterations);
    choose("history_topic", "Probes");
    EXPECT_EQ(plotted("history").curves.at(1).points.back().y(), sample().fields[0].probes.at(1));
}

TEST_F(Controls, DocksRememberTheirPlace) {
    open();
    window->addDockWidget(Qt::BottomDockWidgetArea, &find<QDockWidget>("spectrum"));
    find<QDockWidget>("spectrum").setFloating(true);
    EXPECT_FALSE(pixels("spectrum_view").allGray());
    find<QDockWidget>("spectrum").setFloating(false);
    find<QDockWidget>("structure").close();
    window->close();
    open();
    EXPECT_EQ(window->dockWidgetArea(&find<QDockWidget>("spectrum")), Qt::BottomDockWidgetArea);
    EXPECT_TRUE(find<QDockWidget>("structure").isHidden());
    trigger("first_layout");
    EXPECT_EQ(window->dockWidgetArea(&find<QDockWidget>("spectrum")), Qt::RightDockWidgetArea);
}

TEST_F(Controls, APresetBringsItsOwnSliders) {
    open();
    open_preset("Spinodal decomposition");
    EXPECT_EQ(find<QLineEdit>("parameters.kappa").text(), "1");
    await([&] { return sample().time > 30; });
    EXPECT_GT(sample().fields[0].max, 0.8);
    EXPECT_EQ(find<QLineEdit>("view.speed").text(), "50");
}

TEST_F(Controls, OneNumberServesEveryAxisAndADiscardedRunComesBack) {
    open({"time.end=1"});
    run_to_end();
    type("grid.length", "32");
    type("grid.size", "64");
    type("grid.length", "64");
    await();
    EXPECT_EQ(session->scenario(), double_well({"time.end=1"}));
    const Sample before = sample();
    const std::size_t rows = session->history().rows().size();
    const auto undo = [&] {
        await([&] { return sample().time == 0 || session->scenario().title == "Spinodal decomposition"; });
        EXPECT_EQ(find<QAction>("undo").text().section(',', 1), " and go to t = 1");
        trigger("undo");
        await([&] { return !session->status().running; });
        EXPECT_EQ(sample().fields, before.fields);
        EXPECT_EQ(session->scenario(), double_well({"time.end=1"}));
        EXPECT_EQ(session->history().rows().size(), rows);
    };
    type("grid.size", "[32]");
    await();
    EXPECT_THAT(banner(), HasSubstr("starts again"));
    undo();
    trigger("reset");
    undo();
    open_preset("Spinodal decomposition");
    undo();
    trigger("redo");
    await();
    EXPECT_EQ(session->scenario().title, "Spinodal decomposition");
}

TEST_F(Controls, AllThatASliderDoesIsOneStepOfUndo) {
    open();
    for (int i = 0; i < 3; ++i) QTest::keyClick(&find<QSlider>("parameters.quench.slider"), Qt::Key_PageUp);
    choose("view.colormap", "grey");
    await();
    trigger("undo");
    await();
    EXPECT_EQ(session->status().run->scenario, double_well({"view.colormap=grey"}));
    EXPECT_FALSE(find<QAction>("undo").isEnabled());
}

TEST_F(Controls, TheNextStartIsOnShowWhileItsKernelsAreBuilt) {
    open({"time.end=1"});
    run_to_end();
    // No cache has this formula.
    const std::string unknown = std::to_string(std::random_device()()) + "e-12 * c";
    session->open(double_well({"fields.c.initial=3 * step(x - 31.5)",
                               "model.free_energy=(c^2 - quench)^2 / 4 + " + unknown}),
                  {});
    session->set_running(false);
    ASSERT_TRUE(QTest::qWaitFor([&] { return session->frame().caption.is_preview; }));
    EXPECT_EQ(session->frame().caption.range, (Range{0, 3}));
    const QImage preview = find<QWidget>("field_view").findChild<QOpenGLWidget*>()->grabFramebuffer();
    EXPECT_TRUE(plotted("energy").curves.empty());
    EXPECT_EQ(find<QLabel>("status_time").text(), "");
    EXPECT_TRUE(
        QTest::qWaitFor([&] { return find<QWidget>("build_notice").isVisible() || session->is_settled(); }));
    const QImage real = pixels("field_view");
    for (const double across : {0.25, 0.75}) EXPECT_EQ(at(preview, across, 0.5), at(real, across, 0.5));
    EXPECT_TRUE(find<QWidget>("build_notice").isHidden());
}

TEST_F(Controls, TheTransformIsTunedFromValidValuesAndTimed) {
    open();
    show_tab("Grid");
    const QLabel& time = find<QLabel>("step_time");
    const auto is_timed = [&] { return time.text().contains(QRegularExpression("[0-9] [µm]s")); };
    await(is_timed);
    QStringList radices;
    for (int i = 0; i < find<QComboBox>("tuning_radix").count(); ++i)
        radices << find<QComboBox>("tuning_radix").itemText(i);
    ASSERT_THAT(radices, testing::Contains("4"));
    for (const QString& radix : radices) {
        choose("tuning_radix", radix);
        await(is_timed);
        EXPECT_EQ(find<QComboBox>("fft.backend").currentText(), "fused");
        EXPECT_THAT(session->status().run->resolved.tuning, HasSubstr("radix=" + radix.toStdString()));
    }
    EXPECT_EQ(banner(), "");
    find<QPushButton>("tuning_search").click();
    EXPECT_FALSE(is_timed());
    await(is_timed);
    EXPECT_EQ(session->status().run->resolved.backend, session->scenario().backend);
    choose("fft.backend", "auto");
    EXPECT_EQ(session->scenario().tuning, "");
}

}  // namespace
}  // namespace spinodal
