#include "ui/panels/model_panel.hpp"

#include <QFormLayout>
#include <QPushButton>
#include <QScrollBar>

#include "engine/model/scenario/keys.hpp"
#include "ui/panels/equation_list.hpp"
#include "ui/panels/term_menu.hpp"
#include "ui/session.hpp"
#include "ui/widgets/discard.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

ModelPanel::ModelPanel(Session& session)
    : Form(session), title_(bold_label({})), description_(plain_label()), controls_(make_rows()) {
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
    auto* controls = new QWidget;
    controls->setLayout(controls_);
    controls_->setContentsMargins(0, 4, 0, 4);

    add_wide(title_);
    add_wide(new EquationList(session, equation_lines));
    add_wide(side_by_side({add, hint}));
    add_wide(controls);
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
    std::vector<std::string> paths;
    std::ranges::transform(scenario.parameters, std::back_inserter(paths), parameter_key);
    if (scenario.flow.is_set() && (scenario.mask.is_set() || grid_of(scenario).has_walls()))
        paths.emplace_back("flow.walls");
    std::vector<std::string> outline = paths;
    for (const Parameter& parameter : scenario.parameters)
        outline.push_back(parameter.help + (parameter.schedule.empty() ? "slider" : "formula"));
    if (outline == std::exchange(outline_, outline)) return;

    while (controls_->rowCount() > 0) {
        const QFormLayout::TakeRowResult row = controls_->takeRow(0);
        for (const QLayoutItem* item : {row.labelItem, row.fieldItem}) {
            discard(item->widget());
            delete item;
        }
    }
    for (const std::string& path : paths) add_key(path, controls_);
}

}  // namespace spinodal
