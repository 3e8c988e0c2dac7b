#include "ui/panels/parameter_rows.hpp"

#include <QFormLayout>

#include "ui/panels/form.hpp"
#include "ui/panels/key_editor.hpp"
#include "ui/session.hpp"
#include "ui/widgets/discard.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

ParameterRows::ParameterRows(Session& session, bool is_presented)
    : session_(session), is_presented_(is_presented), rows_(Form::make_rows()) {
    setLayout(rows_);
    rows_->setContentsMargins(0, 4, 0, 4);
    connect(&session, &Session::scenario_changed, this, &ParameterRows::follow_scenario);
    follow_scenario();
}

void ParameterRows::follow_scenario() {
    Scenario scenario = session_.scenario();
    const std::vector<std::string>& chosen = scenario.presented_sliders;
    std::vector<std::string> paths;
    std::vector<std::string> outline;
    std::vector<std::string> unused;
    for (const Parameter& parameter : scenario.parameters) {
        if (is_presented_ && !chosen.empty() && std::ranges::count(chosen, parameter.name) == 0) continue;
        paths.push_back(parameter_key(parameter));
        outline.push_back(paths.back() + parameter.help +
                          (parameter.schedule.empty() ? "slider" : "formula"));
        if (!is_mentioned(scenario, parameter.name)) unused.push_back(paths.back());
    }
    for (const Table& table : scenario.tables) {
        if (!is_presented_) outline.push_back(paths.emplace_back(table_key(table)));
    }
    if (!is_presented_ && scenario.flow.is_set() && (scenario.mask.is_set() || grid_of(scenario).has_walls()))
        outline.push_back(paths.emplace_back("flow.walls") +
                          (scenario.flow.has_plain_walls() ? "choice" : "text"));
    std::ranges::copy(unused, std::back_inserter(outline));
    if (outline == std::exchange(outline_, outline)) return;

    discard_rows(*rows_);
    for (const std::string& path : paths) {
        const QString name = qt(find_key(scenario, path).label);
        // A formula needs the name as it is typed.
        Form::add_row(*rows_,
                      with_symbols(name) == name || is_presented_ ? with_symbols(name)
                                                                  : with_symbols(name) + "  " + name,
                      make_key_editor(session_, path));
        if (std::ranges::count(unused, path) == 0) continue;
        QLabel* note = plain_label("No formula uses this now, so it does nothing.");
        note->setObjectName(qt(path) + ".unused");
        note->setForegroundRole(QPalette::PlaceholderText);
        note->setWordWrap(true);
        rows_->addRow(plain_label(), note);
        if (auto* slider = rows_->parentWidget()->findChild<QWidget*>(qt(path) + ".slider"))
            slider->setEnabled(false);
    }
}

}  // namespace spinodal
