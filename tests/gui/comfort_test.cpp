#include <QApplication>
#include <QCheckBox>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QScrollArea>
#include <QScrollBar>
#include <QStatusBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QToolButton>
#include <set>

#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/presets.hpp"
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
               widget->objectName().startsWith("qt_") || widget->inherits("QTextBrowser");
    });
    return controls;
}

std::string name_of(const QObject& control) {
    return control.metaObject()->className() +
           (' ' + control.objectName() + ' ' + control.property("text").toString()).toStdString();
}

TEST_F(Comfort, EveryControlHasATooltip) {
    open();
    for (const char* dialog : {"sweep", "workbench", "export_movie", "help_manual"}) trigger(dialog);
    emit find<QMenu>("terms").aboutToShow();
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
    EXPECT_EQ(place("parameters.late"), place("parameters.quench") + 1);  // Its slider is of no use yet.
    window->findChild<QWidget*>("view.speed")->setFocus();
    trigger("next_pane");
    EXPECT_TRUE(QApplication::focusWidget()->inherits("QTabBar"));
    EXPECT_EQ(place("add_term"), place("parameters.mean") - 2);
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
    auto& list = *gallery.findChild<QListWidget*>("presets");
    ASSERT_EQ(list.count(), preset_names().size());
    for (int i = 0; i < list.count(); ++i) {
        list.setCurrentRow(i);
        EXPECT_EQ(gallery.chosen().title, list.item(i)->text().toStdString());
        EXPECT_EQ(list.item(i)->icon().pixmap(QSize(100, 100), 1.0).size(), QSize(100, 100))
            << gallery.chosen().title;
    }
}

TEST_F(Comfort, TheGalleryIsNarrowedByGroupAndBySearch) {
    const Gallery gallery(nullptr);
    auto& list = *gallery.findChild<QListWidget*>("presets");
    const auto shown = [&] {
        std::vector<std::string> titles;
        for (int i = 0; i < list.count(); ++i) {
            if (!list.isRowHidden(i)) titles.push_back(list.item(i)->text().toStdString());
        }
        return titles;
    };
    auto& groups = *gallery.findChild<QListWidget*>("preset_groups");
    groups.setCurrentItem(groups.findItems("Flow", Qt::MatchExactly).at(0));
    EXPECT_THAT(shown(), testing::UnorderedElementsAre("Coarsening with flow", "A drop in shear",
                                                       "Rayleigh-Taylor instability", "A rising bubble",
                                                       "Two fluids in a rock", "A thread pinches off"));
    auto& search = *gallery.findChild<QLineEdit*>("preset_search");
    QTest::keyClicks(&search, "YOUNG wall");
    EXPECT_EQ(gallery.chosen().title, "A drop on a wall");
    EXPECT_LT(shown().size(), 3);
    QTest::keyClicks(&search, "rus");
    EXPECT_THAT(shown(), IsEmpty());
}

TEST_F(Comfort, HelpHasTheManualAndEveryLinkInItLeadsSomewhere) {
    open();
    for (const auto& [action, heading] : {std::pair("help_manual", "The window"),
                                          {"help_formulas", "Formulas"},
                                          {"help_shortcuts", "Shortcuts"}}) {
        trigger(action);
        EXPECT_EQ(find<QTextBrowser>("manual_page").textCursor().block().text(), heading);
    }
    auto& page = find<QTextBrowser>("manual_page");
    auto& pages = find<QListWidget>("manual_pages");
    std::set<QUrl> links;
    for (int row = 0; row < pages.count(); ++row) {
        pages.setCurrentRow(row);
        for (const QTextFormat& format : page.document()->allFormats()) {
            if (const QUrl link(format.toCharFormat().anchorHref()); link.hasFragment() && link.isRelative())
                links.insert(QUrl(pages.item(row)->data(Qt::UserRole).toString()).resolved(link));
            if (format.isImageFormat()) {
                EXPECT_TRUE(QFile::exists(":/docs/" + format.toImageFormat().name()));
            }
        }
    }
    EXPECT_GT(links.size(), 20);
    for (const QUrl& link : links) {
        emit page.anchorClicked(link);
        EXPECT_GT(page.textCursor().position(), 0) << link.toString().toStdString();
    }
    type("manual_search", "voronoi(", false);
    EXPECT_EQ(page.textCursor().selectedText(), "voronoi(");
}

TEST_F(Comfort, RowsThatAreReplacedAtOnceNeitherBecomeWindowsNorOutliveTheirs) {
    open();
    session->choose_device(999);
    for (const char* name : {"pfhub-2a", "pfhub-5a", "spinodal"}) session->open(load_scenario(name), {});
    QCoreApplication::sendPostedEvents(nullptr, QEvent::MetaCall);
    EXPECT_EQ(std::ranges::count_if(QApplication::topLevelWidgets(), &QWidget::isVisible), 1);
    window.reset();
    EXPECT_EQ(QApplication::allWidgets().size(), 0);
}

TEST_F(Comfort, NothingIsCutOffOnASmallScreen) {
    open({"fields.c.initial=-1.234e-5 * (1 + step(x - 5))"});
    window->resize(1358, 690);
    for (const char* name : {"range_low", "range_high"}) {
        const auto& box = find<QLineEdit>(name);
        await([&] { return box.text().endsWith("e-05"); });
        EXPECT_LT(box.fontMetrics().horizontalAdvance(box.text()) + 8, box.width());
    }
    // The panels need no run, and none is built for a device that is not there.
    session->choose_device(999);
    for (const char* name :
         {"pfhub-5a", "pfhub-2a", "spinodal-3d", "three-variants", "cooling", "polycrystal"}) {
        session->open(load_scenario(name), {});
        for (int level = 0; level < 4; ++level)
            QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        EXPECT_EQ(window->size(), QSize(1358, 690)) << name;
        EXPECT_TRUE(window->rect().contains(window->statusBar()->geometry())) << name;
        const auto* panel = find<QWidget>("settings").findChild<QTabWidget*>()->widget(0);
        EXPECT_EQ(dynamic_cast<const QScrollArea&>(*panel).horizontalScrollBar()->maximum(), 0) << name;
    }
}

}  // namespace
}  // namespace spinodal
