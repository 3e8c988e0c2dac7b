#pragma once

#include <functional>

#include "ui/panels/form.hpp"

namespace spinodal {

/// The scenario's description, parameters, model, one of its fields at a time, and the extent of its run.
class SimulationPanel : public Form {
public:
    explicit SimulationPanel(Session& session);

private:
    void follow_scenario();
    QWidget* make_field_chooser();
    QWidget* make_button(const char* name, const QString& text, const char* help,
                         const std::function<void()>& act);
    /// Asks for a name until the key `before` + name + `after` takes the value. Returns whether one did.
    bool ask_to_add(const QString& title, const QString& question, const std::string& before,
                    const std::string& after, const std::string& value);
    void remove_field();

    std::vector<std::string> outline_;  ///< All that the rows depend on.
    std::size_t field_ = 0;
};

}  // namespace spinodal
