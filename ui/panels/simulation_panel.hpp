#pragma once

#include "ui/panels/form.hpp"

namespace spinodal {

/// The scenario's description, parameters, model, and the extent of its run.
class SimulationPanel : public Form {
public:
    explicit SimulationPanel(Session& session);

private:
    void follow_scenario();
    void ask_for_parameter();

    std::vector<std::string> outline_;  ///< All that the rows depend on.
};

}  // namespace spinodal
