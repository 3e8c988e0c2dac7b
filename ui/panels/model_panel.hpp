#pragma once

#include "ui/panels/form.hpp"

class QLabel;

namespace spinodal {

/// The equations, the sliders of their parameters, and the start and the extent of the run.
class ModelPanel : public Form {
public:
    explicit ModelPanel(Session& session);

private:
    void follow_scenario();

    QLabel* title_;
    QLabel* description_;
};

}  // namespace spinodal
