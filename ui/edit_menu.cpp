#include "ui/edit_menu.hpp"

#include "ui/session.hpp"
#include "ui/widgets/menus.hpp"

namespace spinodal {

QMenu* make_edit_menu(Session& session, QWidget* parent) {
    auto* menu = new QMenu("&Edit", parent);
    QAction* undo =
        add_command(menu, "undo", "&Undo",
                    "Take back the last change, stroke, reset or opening, with the run that it replaced.",
                    QKeySequence::Undo, [&session] { session.undo(); });
    QAction* redo = add_command(menu, "redo", "&Redo", "Go back to where you were before the last undo.",
                                QKeySequence("Ctrl+Shift+Z"), [&session] { session.redo(); });
    const auto follow = [=, &session] {
        for (const auto& [action, verb, what] :
             {std::tuple(undo, "&Undo ", session.undo_text()), {redo, "&Redo ", session.redo_text()}}) {
            action->setEnabled(!what.isEmpty());
            action->setText((verb + what).trimmed());
        }
    };
    QObject::connect(&session, &Session::progressed, menu, follow);
    QObject::connect(&session, &Session::scenario_changed, menu, follow);
    follow();
    return menu;
}

}  // namespace spinodal
