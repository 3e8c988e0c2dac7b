#include "ui/panels/model_panel.hpp"

#include <QPushButton>
#include <QScrollBar>

#include "ui/panels/equation_list.hpp"
#include "ui/panels/parameter_rows.hpp"
#include "ui/panels/term_menu.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

ModelPanel::ModelPanel(Session& session)
    : Form(session), title_(bold_label({})), description_(plain_label()) {
    for (QLabel* label : {title_, description_}) {
        label->setWordWrap(true);
        label->setMinimumWidth(1);
    }
    auto* add = described(new QPushButton("Add a term"), "add_term",
                          "Noise, a reaction, flow, walls, another field, and more.");
    add->setMenu(new TermMenu(session, add));
    QLabel* hint = plain_label("Click a line to edit it.");
    hint->setForegroundRole(QPalette::PlaceholderText);
    hint->setMinimumWidth(1);

    add_wide(title_);
    add_wide(new EquationList(session, equation_lines));
    add_wide(side_by_side({add, hint}));
    add_wide(new ParameterRows(session, false));
    add_wide(description_);
    add_wide(bold_label("Run"));
    add_wide(new EquationList(session, run_lines));
    for (const char* path : {"time.end", "time.step", "time.seed"}) add_key(path);

    connect(&session, &Session::opened, this, [this] { verticalScrollBar()->setValue(0); });
    connect(&session, &Session::scenario_changed, this, &ModelPanel::follow_scenario);
    follow_scenario();
}

void ModelPanel::follow_scenario() {
    const Scenario& scenario = session().scenario();
    for (const auto& [label, text] :
         {std::pair(title_, scenario.title), {description_, scenario.description}}) {
        label->setText(qt(text));
        label->setVisible(!text.empty());
    }
}

}  // namespace spinodal
