#pragma once

#include "engine/scenario/scenario.hpp"
#include "ui/widgets/form_dialog.hpp"

class QListWidget;

namespace spinodal {

/// The presets as pictures, with the description of the one in focus.
class Gallery : public FormDialog {
public:
    explicit Gallery(QWidget* parent);

    const Scenario& chosen() const;

private:
    QListWidget* list_;
    std::vector<Scenario> presets_;
};

}  // namespace spinodal
