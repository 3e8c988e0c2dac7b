#include "ui/panels/simulation_panel.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QInputDialog>
#include <QMessageBox>
#include <QScrollBar>
#include <QToolButton>

#include "engine/scenario/keys.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

SimulationPanel::SimulationPanel(Session& session) : Form(session) {
    connect(&session, &Session::opened, this, [this] {
        outline_.clear();
        field_ = 0;
        verticalScrollBar()->setValue(0);
    });
    connect(&session, &Session::scenario_changed, this, &SimulationPanel::follow_scenario);
    follow_scenario();
}

void SimulationPanel::follow_scenario() {
    Scenario scenario = session().scenario();
    std::vector<Key> keys = keys_of(scenario);
    std::erase_if(keys, [&](const Key& key) {
        const auto name = std::ranges::find(Wall::names, key.path.substr(key.path.rfind('.') + 1));
        return std::holds_alternative<Wall*>(key.slot) && !scenario.touches(name - Wall::names.begin());
    });
    if (field_ >= scenario.fields.size()) field_ = std::max<std::size_t>(scenario.fields.size(), 1) - 1;
    const std::string field_table =
        scenario.fields.empty() ? "fields." : field_key(scenario.fields[field_], "");
    std::vector<std::string> outline{scenario.title, scenario.description, field_table};
    for (const Key& key : keys) outline.push_back(key.path);
    for (const Parameter& parameter : scenario.parameters)
        outline.emplace_back(parameter.schedule.empty() ? "slider" : "formula");
    if (outline == std::exchange(outline_, outline)) return;

    const auto add_table = [&](const std::string& table) {
        for (const Key& key : keys) {
            if (key.path.starts_with(table)) add_key(key.path);
        }
    };
    const int scrolled = verticalScrollBar()->value();
    clear();
    if (!scenario.title.empty()) add_heading(qt(scenario.title));
    if (!scenario.description.empty()) {
        QLabel* description = plain_label(qt(scenario.description));
        description->setWordWrap(true);
        description->setMinimumWidth(1);
        add_wide(description);
    }
    add_heading("Parameters");
    add_table("parameters.");
    add_row({}, side_by_side({make_button("add_parameter", "Add a parameter…",
                                          "A new name for the formulas, with a slider of its own. Its box "
                                          "also takes a formula of the time t.",
                                          [this] {
                                              ask_to_add("Add a parameter",
                                                         "Its name, for use in formulas. It starts at 1.",
                                                         "parameters.", "", "1");
                                          })}));
    add_heading("Model");
    add_table("definitions.");
    add_key("model.free_energy");
    add_row({}, side_by_side({make_button(
                    "add_definition", "Add a definition…", "A name for a part of a long formula.", [this] {
                        ask_to_add("Add a definition", "Its name, for use in formulas. It starts as 0.",
                                   "definitions.", "", "0");
                    })}));
    add_heading("Fields");
    add_row("Field", make_field_chooser());
    add_table(field_table);
    add_heading("Measures");
    add_table("measures.");
    add_row({}, side_by_side({make_button(
                    "add_measure", "Add a measure…", "A formula whose mean is drawn against time.", [this] {
                        ask_to_add(
                            "Add a measure",
                            "Its name, for the chart and the table. It starts as the square of a field.",
                            "measures.", "",
                            session().scenario().field_names()[session().scenario().shown_index()] + "^2");
                    })}));
    add_key("output.fields");

    add_heading("Run");
    for (const char* path : {"time.end", "time.step", "time.seed"}) add_key(path);
    add_heading("Flow");
    add_table("flow.");
    add_heading("Elasticity");
    add_table("elasticity.");
    QMetaObject::invokeMethod(
        this, [this, scrolled] { verticalScrollBar()->setValue(scrolled); }, Qt::QueuedConnection);
}

QWidget* SimulationPanel::make_field_chooser() {
    const std::vector<Field>& fields = session().scenario().fields;
    auto* choice = described(new QComboBox, "edited_field", "The field whose settings are below.");
    for (const Field& field : fields) choice->addItem(qt(field.name));
    choice->setCurrentIndex(static_cast<int>(field_));
    const auto show_field = [this](std::size_t index) {
        field_ = index;
        follow_scenario();
        widget()->findChild<QComboBox*>("edited_field")->setFocus();
    };
    connect(choice, &QComboBox::activated, this, show_field);
    QWidget* add =
        make_button("add_field", "Add…", "Another field, with an equation of its own. The run starts again.",
                    [this, show_field] {
                        if (ask_to_add("Add a field", "Its name, for use in formulas. It starts at 0.",
                                       "fields.", ".initial", "0"))
                            show_field(session().scenario().fields.size() - 1);
                    });
    QWidget* remove = make_button("remove_field", "Remove", "Remove this field. The run starts again.",
                                  [this] { remove_field(); });
    add->setEnabled(session().scenario().field_count() < Scenario::most_fields);
    remove->setEnabled(fields.size() > 1);
    return side_by_side({choice, add, remove});
}

QWidget* SimulationPanel::make_button(const char* name, const QString& text, const char* help,
                                      const std::function<void()>& act) {
    auto* button = described(new QToolButton, name, help);
    button->setText(text);
    connect(button, &QToolButton::clicked, this, act);
    return button;
}

bool SimulationPanel::ask_to_add(const QString& title, const QString& question, const std::string& before,
                                 const std::string& after, const std::string& value) {
    QString prompt = question;
    while (true) {
        const std::string name = QInputDialog::getText(this, title, prompt).trimmed().toStdString();
        const std::string path = before + name + after;
        Scenario scenario = session().scenario();
        if (name.empty() || std::ranges::count(keys_of(scenario), path, &Key::path) > 0) return false;
        try {
            session().edit(path, value);
            return true;
        } catch (const KeyError& error) {
            prompt = as_rich_text(name + ": " + error.problem() + ".") + "<br>" + question;
        }
    }
}

void SimulationPanel::remove_field() {
    const std::string name = session().scenario().fields[field_].name;
    try {
        session().remove_field(name);
    } catch (const KeyError& error) {
        QMessageBox::information(this, "Remove a field",
                                 as_rich_text("Take " + name + " out of " + error.key() + " first."));
    }
}

}  // namespace spinodal
