#include "ui/help_menu.hpp"

#include <QCoreApplication>
#include <QMessageBox>
#include <QUrl>

#include "ui/dialogs/job_dialog.hpp"
#include "ui/dialogs/manual.hpp"
#include "ui/widgets/menus.hpp"

namespace spinodal {

QMenu* make_help_menu(QWidget* window) {
    auto* menu = new QMenu("&Help", window);
    const auto page = [window](const char* link) {
        return [=] { show_dialog<Manual>(window, "manual").open_page(QUrl(link)); };
    };
    add_command(menu, "help_manual", "&Manual", "All of the manual. It needs no network.", Qt::Key_F1,
                page("window.md"));
    add_command(menu, "help_formulas", "&Formula reference",
                "The functions and operators that a formula may use.", QKeySequence("Shift+F1"),
                page("formulas.md"));
    add_command(menu, "help_shortcuts", "&Shortcuts", "What the keys do.", {}, page("window.md#shortcuts"));
    menu->addSeparator();
    add_command(menu, "about", "&About Spinodal", "The version and the licence.", {}, [window] {
        QMessageBox::about(window, "About Spinodal",
                           "<h3>Spinodal " + QCoreApplication::applicationVersion() +
                               "</h3><p>Phase separation, live on any GPU.</p>"
                               "<p>Free software under the GNU GPL, version 3 or later.</p>");
    });
    return menu;
}

}  // namespace spinodal
