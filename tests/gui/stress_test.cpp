#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QDockWidget>
#include <QLineEdit>
#include <QMessageBox>

#include "tests/gui/window_fixture.hpp"
#include "tests/support/dice.hpp"

namespace spinodal {
namespace {

class Stress : public WindowFixture {
protected:
    /// Answers every dialog, until the window closes.
    void answer_all() {
        on_dialog([this](QDialog& dialog) {
            if (auto* question = dynamic_cast<QMessageBox*>(&dialog)) {
                question->button(QMessageBox::Discard)->click();
                return false;
            }
            if (auto* name = dialog.findChild<QLineEdit*>("fileNameEdit"))
                name->setText(path(QString("export %1").arg(++exports)));
            // The composer asks for its file from within accept(), so that must not hold up this timer.
            const bool has_been_seen = dialog.objectName() == "composer" && dialog.property("seen").toBool();
            dialog.setProperty("seen", true);
            QMetaObject::invokeMethod(&dialog, has_been_seen ? &QDialog::reject : &QDialog::accept,
                                      Qt::QueuedConnection);
            return false;
        });
    }
    void give_commands(int count);

    Dice dice;
    int exports = 0;
};

void Stress::give_commands(int count) {
    const auto any = [&](std::initializer_list<const char*> texts) { return QString(dice.any(texts)); };
    const std::vector<std::function<void()>> commands{
        [&] {
            trigger(any({"run", "run", "step", "reset", "zoom_in", "zoom_out", "fit", "first_layout"}));
        },
        [&] {
            trigger(any({"run", "step", "reset"}));
        },
        [&] {
            type("grid.size", any({"64 64", "45 27", "[32]", "12 10 9", "0", "9999999 9999999"}));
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
        [&] {
            auto& dock = find<QDockWidget>(any({"spectrum", "energy", "settings"}));
            dice.chance()
                ? dock.setFloating(!dock.isFloating())
                : window->addDockWidget(dice.any({Qt::LeftDockWidgetArea, Qt::BottomDockWidgetArea}), &dock);
        },
        [&] { session->choose_device(dice.below(list_devices().size())); },
        [&] {
            trigger("export_" + any({"figure", "spectrum_pixels", "field_array", "energy_table"}));
        },
        [&] {
            trigger(any({"theme_dark", "theme_desktop", "next_pane", "save_checkpoint"}));
        },
        [&] {
            QTest::keyClick(&find<QWidget>("timeline"), dice.any({Qt::Key_Left, Qt::Key_End}));
        },
        [&] {
            trigger(any({"duplicate", "close_run", "close_run", "present", "energy_maximise"}));
        },
        [&] { session->select(dice.below(session->run_count())); },
        [&] { find<QAbstractButton>("timeline_play").click(); },
        [&] { session->paint({.radius = 5, .value = 1}, dice.chance()); },
        [&] { dice.chance() ? session->undo() : session->redo(); },
        [&] {
            session->edit("view.beside", dice.any({"", "['potential']"}));
        },
        [&] { window->resize(dice.below(1400), dice.below(900)); }};
    for (int i = 0; i < count; ++i) {
        commands[dice.below(commands.size())]();
        QTest::qWait(dice.below(30));
    }
}

TEST_F(Stress, HastyCommandsLeaveTheWindowAndTheEngineAgreed) {
    open();
    answer_all();
    give_commands(300);
    await();
    EXPECT_TRUE(QTest::qWaitFor([&] { return !QDir(path(".")).entryList({"export *"}).empty(); }));
    EXPECT_EQ(session->status().run->scenario, session->scenario());
    EXPECT_TRUE(std::ranges::is_sorted(session->history().rows(), {},
                                       [](const Row& row) { return row.sample.time; }));
}

TEST_F(Stress, ClosingInTheMiddleOfABuildLeavesNothingBehind) {
    const auto held = [] {
        return std::pair(QDir("/proc/self/fd").count(), QApplication::allWidgets().size());
    };
    decltype(held()) first;
    for (int round = 0; round < 4; ++round) {
        dice = Dice(1);
        open();
        answer_all();
        give_commands(25);
        // No cache has this formula.
        session->edit("model.free_energy",
                      "(c^2 - quench)^2 / 4 + " + std::to_string(std::random_device()()) + "e-12 * c");
        QTest::qWait(dice.below(50));
        EXPECT_FALSE(session->is_settled());
        EXPECT_TRUE(window->close());
        window.reset();
        session.reset();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        if (round == 0) first = held();
    }
    // The rounds are alike, so a leak would add one in each of the last three. Qt makes a few things on first
    // use.
    EXPECT_LT(held().first - first.first, 3);
    EXPECT_LT(held().second - first.second, 3);
}

}  // namespace
}  // namespace spinodal
