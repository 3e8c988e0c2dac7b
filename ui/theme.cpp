#include "ui/theme.hpp"

#include <QActionGroup>
#include <QApplication>
#include <QMenu>
#include <QSettings>

#include "ui/widgets/menus.hpp"

namespace spinodal {
namespace {

QPalette palette_of(QColor window, QColor base, QColor ink, QColor faint) {
    QPalette palette(window, window);
    palette.setColor(QPalette::Base, base);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, ink);
        palette.setColor(QPalette::Disabled, role, faint);
    }
    palette.setColor(QPalette::PlaceholderText, faint);
    palette.setColor(QPalette::Highlight, 0x2a76b8);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    return palette;
}

void apply(const QString& theme) {
    QApplication::setPalette(theme == "dark"    ? palette_of(0x35383c, 0x1e2022, 0xe8e8e8, 0x909498)
                             : theme == "light" ? palette_of(0xefefef, Qt::white, Qt::black, 0x808080)
                                                : QPalette());
    // A widget with a style sheet keeps the colours that it had.
    for (QWidget* widget : QApplication::allWidgets()) {
        if (!widget->styleSheet().isEmpty()) widget->setStyleSheet(widget->styleSheet());
    }
}

}  // namespace

QMenu* make_theme_menu(QWidget* parent) {
    auto* menu = new QMenu("&Theme", parent);
    auto* group = new QActionGroup(menu);
    const QString chosen = QSettings().value("theme", "desktop").toString();
    for (const auto& [name, text, help] :
         {std::tuple("desktop", "As the des&ktop", "The colours of your other programs."),
          {"light", "&Light", "Dark on light, which suits a projector."},
          {"dark", "&Dark", "Light on dark. Exports stay black on white."}}) {
        QAction* action =
            add_command(menu, QString("theme_") + name, text, help, {}, [theme = QString(name)] {
                QSettings().setValue("theme", theme);
                apply(theme);
            });
        action->setCheckable(true);
        action->setChecked(chosen == name);
        group->addAction(action);
    }
    apply(chosen);
    return menu;
}

}  // namespace spinodal
