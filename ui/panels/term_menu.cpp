#include "ui/panels/term_menu.hpp"

#include <QInputDialog>

#include "engine/model/scenario/keys.hpp"
#include "ui/session.hpp"
#include "ui/widgets/menus.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

TermMenu::TermMenu(Session& session, QWidget* parent) : QMenu(parent), session_(session) {
    setObjectName("terms");
    connect(this, &QMenu::aboutToShow, this, &TermMenu::list);
}

void TermMenu::list() {
    qDeleteAll(findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    clear();
    const Scenario& scenario = session_.scenario();
    if (scenario.fields.size() == 1) list_terms_of(*this, scenario.fields.front());
    for (std::size_t i = 0; scenario.fields.size() > 1 && i < scenario.fields.size(); ++i) {
        QMenu* own = addMenu("For " + qt(scenario.fields[i].name));
        connect(own, &QMenu::aboutToShow, this, [this, own, i] {
            own->clear();
            if (i < session_.scenario().fields.size()) list_terms_of(*own, session_.scenario().fields[i]);
        });
    }
    addSeparator();
    add_terms(*this, missing_terms(scenario));
    addSeparator();
    add_name("field", "Another field",
             "It has an equation of its own, and starts at 0. The run starts again.", "fields.", ".initial",
             "0");
    add_name("parameter", "A parameter",
             "It starts at 1, and has a slider. Its box also takes a formula of the time t.", "parameters.",
             "", "1");
    add_name("definition", "A definition",
             "It names a part of a formula, or something to show. It starts as 0.", "definitions.", "", "0");
    add_name("measure", "A measure", "Its mean is drawn against time. It starts as the square of a field.",
             "measures.", "", scenario.field_names()[scenario.shown_index()] + "^2");
}

void TermMenu::list_terms_of(QMenu& menu, const Field& field) {
    const std::vector<RunField> all = session_.scenario().run_fields();
    const auto place = std::ranges::find(all, &field, &RunField::table) - all.begin();
    add_terms(menu, missing_terms(session_.scenario(), field, session_.phases(place)));
}

/// One that does not go with the rest of the model is greyed out, and says why.
void TermMenu::add_terms(QMenu& menu, const std::vector<Term>& terms) {
    for (const Term& term : terms) {
        QAction* action =
            add_command(&menu, "add_" + qt(term.name), qt(term.title), term.help.c_str(), {}, [this, term] {
                try {
                    session_.replace(edited(session_.scenario(), term.edits),
                                     "the term " + qt(term.title).toLower());
                } catch (const KeyError& error) {
                    emit session_.failed({error.what(), true});
                }
            });
        try {
            edited(session_.scenario(), term.edits);
        } catch (const KeyError& error) {
            action->setEnabled(false);
            action->setToolTip(as_rich_text(error.what()));
        }
    }
}

void TermMenu::add_name(const char* kind, const QString& title, const char* help, const std::string& before,
                        const std::string& after, const std::string& value) {
    add_command(this, QString("add_") + kind, title + "…", help, {}, [=, this] {
        const QString question = as_rich_text(std::string(help) + " What is its name?");
        for (QString prompt = question;;) {
            const std::string name =
                QInputDialog::getText(parentWidget(), title, prompt).trimmed().toStdString();
            if (name.empty()) return;
            const std::string path = before + name + after;
            Scenario scenario = session_.scenario();
            try {
                if (std::ranges::count(keys_of(scenario), path, &Key::path) > 0)
                    throw KeyError(path, "there is one already");
                return session_.edit(path, value);
            } catch (const KeyError& error) {
                prompt = as_rich_text(name + ": " + error.problem() + ".") + "<br>" + question;
            }
        }
    });
}

}  // namespace spinodal
