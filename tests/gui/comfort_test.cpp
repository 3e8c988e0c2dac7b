#include <QApplication>
#include <QCheckBox>
#include <QListWidget>
#include <QMenu>
#include <QToolButton>

#include "engine/scenario/presets.hpp"
#include "engine/scenario/reader.hpp"
#include "tests/gui/window_fixture.hpp"
#include "tests/support/files.hpp"
#include "ui/dialogs/gallery.hpp"
#include "ui/dialogs/import_dialog.hpp"

namespace spinodal {
namespace {

using Comfort = WindowFixture;
using testing::IsEmpty;

/// All but Qt's own parts, and the buttons that end a dialog.
QWidgetList controls_of(const QWidget& whole) {
    QWidgetList controls = whole.findChildren<QWidget*>();
    controls.removeIf([](const QWidget* widget) {
        const auto is = [](const QObject* object, std::initializer_list<const char*> kinds) {
            return std::ranges::any_of(kinds, [&](const char* kind) { return object->inherits(kind); });
        };
        return !is(widget, {"QAbstractButton", "QComboBox", "QLineEdit", "QSlider", "QAbstractSpinBox",
                            "QTextEdit"}) ||
               is(widget->parent(), {"QDialogButtonBox", "QAbstractSpinBox", "QTabBar", "QTableView"}) ||
               widget->objectName().startsWith("qt_");
    });
    return controls;
}

std::string name_of(const QObject& control) {
    return control.metaObject()->className() +
           (' ' + control.objectName() + ' ' + control.property("text").toString()).toStdString();
}

TEST_F(Comfort, EveryControlHasATooltip) {
    open();
    for (const char* dialog : {"sweep", "workbench", "export_movie"}) trigger(dialog);
    micrograph().save(path("a.png"));
    const Source file{.file = path("a.png").toStdString(),
                      .contents = Contents::of(path("a.png").toStdString())};
    Raster picture = file.decoded();
    picture.calibration = {{0.25, 0.25}, "µm"};
    const ImportDialog import(file, picture, session->scenario(), {-1, 1}, window.get());
    std::vector<std::string> bare;
    for (const QWidget* control : controls_of(*window)) {
        // Qt shows that of the parent in its place.
        if (control->toolTip().isEmpty() && control->parentWidget()->toolTip().isEmpty())
            bare.push_back(name_of(*control));
    }
    for (const QMenu* menu : window->findChildren<QMenu*>()) {
        for (const QAction* action : menu->actions()) {
            if (!action->isSeparator() && action->menu() == nullptr &&
                (action->toolTip() == action->iconText() || !menu->toolTipsVisible()))
                bare.push_back(name_of(*action));
        }
    }
    for (const std::string& name : preset_names()) {
        for (const Parameter& parameter : read_scenario(preset_text(name), name).parameters) {
            if (parameter.help.empty()) bare.push_back(name + ' ' + parameter.name);
        }
    }
    EXPECT_THAT(bare, IsEmpty());
    EXPECT_GT(controls_of(*window).size(), 100);
}

TEST_F(Comfort, TabReachesEveryControlInTheOrderOfTheLayout) {
    open();
    window->resize(1366, 700);
    session->edit("parameters.late", "1");
    await();
    EXPECT_EQ(window->size(), QSize(1366, 700));
    QWidgetList visited;
    while (!visited.contains(QApplication::focusWidget())) {
        visited << QApplication::focusWidget();
        EXPECT_FALSE(visited.back()->visibleRegion().isEmpty()) << name_of(*visited.back());
        QTest::keyClick(visited.back(), Qt::Key_Tab);
    }
    for (QWidget* control : controls_of(*window)) {
        // The toolbar's commands and the tools have keys of their own.
        const auto* button = qobject_cast<QToolButton*>(control);
        if (button != nullptr && (button->defaultAction() != nullptr || !button->shortcut().isEmpty()))
            continue;
        EXPECT_TRUE(visited.contains(control) || !control->isEnabled() || control->visibleRegion().isEmpty())
            << name_of(*control);
    }
    const auto place = [&](const char* name) { return visited.indexOf(&find<QWidget>(name)); };
    EXPECT_EQ(place("parameters.late"), place("parameters.quench") + 2);
    window->findChild<QWidget*>("view.speed")->setFocus();
    trigger("next_pane");
    EXPECT_TRUE(QApplication::focusWidget()->inherits("QTabBar"));
    EXPECT_EQ(place("add_parameter"), place("parameters.late") + 1);
}

TEST_F(Comfort, SpaceWorksAControlOnlyWhereTheKeyboardLedThere) {
    open();
    auto& tile = find<QCheckBox>("tile");
    QTest::mouseClick(&tile, Qt::LeftButton, {}, {8, tile.height() / 2});
    QTest::keyClick(&tile, Qt::Key_Space);
    await([&] { return session->status().running; });
    EXPECT_TRUE(tile.isChecked());

    QTest::keyClick(&tile, Qt::Key_Backtab);
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Space);
    EXPECT_FALSE(tile.isChecked());
    await([&] { return sample().step > 0; });
    EXPECT_TRUE(session->status().running);
}

TEST_F(Comfort, TheThemeReachesChartsViewsAndIconsAndIsRemembered) {
    const auto lightness = [&](const char* name) {
        return qGray(find<QWidget>(name).grab().toImage().pixel(1, 1));
    };
    const auto icon_ink = [&] {
        return qGray(at(find<QAction>("step").icon().pixmap(32).toImage(), 0.4, 0.5));
    };
    open();
    trigger("theme_dark");
    for (int launch = 0; launch < 2; ++launch) {
        QCoreApplication::processEvents();
        for (const char* name : {"energy_plot", "field_view", "toolbar"})
            EXPECT_LT(lightness(name), 80) << name;
        EXPECT_GT(icon_ink(), 200);
        open();
    }
    trigger("theme_light");
    QCoreApplication::processEvents();
    for (const char* name : {"energy_plot", "field_view", "toolbar"}) EXPECT_GT(lightness(name), 200) << name;
    EXPECT_LT(icon_ink(), 50);
}

TEST_F(Comfort, TheGalleryHasAPictureOfEveryPreset) {
    const Gallery gallery(nullptr);
    auto& list = *gallery.findChild<QListWidget*>();
    ASSERT_EQ(list.count(), preset_names().size());
    for (int i = 0; i < list.count(); ++i) {
        list.setCurrentRow(i);
        EXPECT_EQ(gallery.chosen().title, list.item(i)->text().toStdString());
        EXPECT_EQ(list.item(i)->icon().pixmap(QSize(100, 100), 1.0).size(), QSize(100, 100))
            << gallery.chosen().title;
    }
}

}  // namespace
}  // namespace spinodal
