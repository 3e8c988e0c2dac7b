#pragma once

#include "engine/model/scenario/scenario.hpp"
#include "ui/widgets/form_dialog.hpp"

class QListWidget;

namespace spinodal {

class MathLabel;

/// The presets as pictures, in groups and to be searched, with the size, the equations and the description of
/// the one in focus.
class Gallery : public FormDialog {
public:
    explicit Gallery(QWidget* parent);

    const Scenario& chosen() const;
    const std::string& chosen_text() const;

private:
    QWidget* make_details();
    void show_chosen();
    void filter();
    bool eventFilter(QObject* watched, QEvent* event) override;

    QLineEdit* search_;
    QListWidget* groups_;
    QListWidget* list_;
    QLabel* title_;
    QLabel* size_;
    std::array<MathLabel*, 5> equations_{};
    QLabel* description_;
    std::vector<std::string> names_;
    std::vector<Scenario> presets_;
};

}  // namespace spinodal
