#include "ui/panels/simulation_panel.hpp"

#include <QInputDialog>
#include <QPushButton>

#include "engine/scenario/keys.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

SimulationPanel::SimulationPanel(Session& session) : Form(session) {
    connect(&session, &Session::opened, this, [this] { outline_.clear(); });
    connect(&session, &Session::scenario_changed, this, &SimulationPanel::follow_scenario);
    follow_scenario();
}

void SimulationPanel::follow_scenario() {
    Scenario scenario = session().scenario();
    const std::vector<Key> keys = keys_of(scenario);
    std::vector<std::string> outline{scenario.title, scenario.description};
    for (const Key& key : keys) outline.push_back(key.path);
    if (outline == std::exchange(outline_, outline)) return;

    const auto add_tables = [&](std::initializer_list<const char*> tables) {
        for (const Key& key : keys) {
            if (std::ranges::any_of(tables, [&](const char* table) { return key.path.starts_with(table); }))
                add_key(key.path);
        }
    };
    clear();
    if (!scenario.title.empty()) add_heading(qt(scenario.title));
    if (!scenario.description.empty()) {
        QLabel* description = plain_label(qt(scenario.description));
        description->setWordWrap(true);
        description->setMinimumWidth(1);
        add_wide(description);
    }
    add_heading("Parameters");
    add_tables({"parameters."});
    auto* add = new QPushButton("Add a parameter…");
    add->setObjectName("add_parameter");
    add->setToolTip("A new name for the formulas, with a slider of its own.");
    add->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    connect(add, &QPushButton::clicked, this, &SimulationPanel::ask_for_parameter);
    add_row({}, add);
    add_heading("Model");
    add_tables({"model.", "fields."});
    add_heading("Run");
    for (const char* path : {"time.end", "time.step", "time.seed"}) add_key(path);
}

void SimulationPanel::ask_for_parameter() {
    const QString question = "Its name, for use in formulas. It starts at 1.";
    QString prompt = question;
    while (true) {
        const std::string name =
            QInputDialog::getText(this, "Add a parameter", prompt).trimmed().toStdString();
        const std::vector<Parameter>& known = session().scenario().parameters;
        if (name.empty() || std::ranges::count(known, name, &Parameter::name) > 0) return;
        try {
            session().edit("parameters." + name, "1");
            return;
        } catch (const KeyError& error) {
            prompt = as_rich_text(name + ": " + error.problem() + ".") + "<br>" + question;
        }
    }
}

}  // namespace spinodal
