#include <QAction>
#include <QCheckBox>
#include <QDockWidget>
#include <random>

#include <QMessageBox>
#include "tests/gui/window_fixture.hpp"

namespace spinodal {
namespace {

using Stress = WindowFixture;

TEST_F(Stress, HastyCommandsLeaveTheWindowAndTheEngineAgreed) {
    std::mt19937 random(1);
    const auto any = [&](std::initializer_list<const char*> texts) {
        return QString(std::data(texts)[random() % texts.size()]);
    };
    const std::vector<std::function<void()>> commands{
        [&] {
            trigger(any({"run", "run", "step", "reset", "zoom_in", "zoom_out", "fit", "first_layout"}));
        },
        [&] {
            trigger(any({"run", "step", "reset"}));
        },
        [&] {
            type("grid.size", any({"64 64", "45 27", "32", "12 10 9", "0", "9999999 9999999"}));
        },
        [&] {
            type("grid.length", any({"64 64", "1e-3 500", "32", "x"}));
        },
        [&] {
            type("time.step", any({"", "", "0.1", "100"}));
        },
        [&] {
            type("time.end", any({"", "0", "3", "1e9"}));
        },
        [&] {
            type("view.speed", any({"", "0.01", "50"}));
        },
        [&] {
            type("parameters.quench", any({"1", "-1", "0", "1e300"}));
        },
        [&] {
            type("fields.c.initial", any({"0", "noise()", "1/x"}));
        },
        [&] {
            choose("time.scheme", any({"auto", "dirk2", "semi-implicit"}));
        },
        [&] {
            find<QCheckBox>(any({"tile", "fixed_range"})).click();
        },
        [&] {
            find<QDockWidget>(any({"spectrum", "history"})).toggleViewAction()->trigger();
        },
        [&] { QTest::keyClick(&find<QWidget>("timeline"), random() % 2 == 0 ? Qt::Key_Left : Qt::Key_End); },
        [&] { session->paint({.radius = 5, .value = 1}, random() % 2 == 0); },
        [&] { session->undo(); },
        [&] { window->resize(static_cast<int>(random() % 1400), static_cast<int>(random() % 900)); }};
    open();
    on_dialog([](QDialog& question) {
        dynamic_cast<QMessageBox&>(question).button(QMessageBox::Discard)->click();
        return false;
    });
    for (int i = 0; i < 300; ++i) {
        commands[random() % commands.size()]();
        QTest::qWait(static_cast<int>(random() % 30));
    }
    await();
    EXPECT_EQ(session->status().run->scenario, session->scenario());
    EXPECT_TRUE(std::ranges::is_sorted(session->history().rows(), {},
                                       [](const Row& row) { return row.sample.time; }));
}

}  // namespace
}  // namespace spinodal
