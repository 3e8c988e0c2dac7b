#pragma once

#include "ui/panels/form.hpp"

class QLabel;
class QMenu;

namespace spinodal {

struct Suggestion;

/// What an audience should see of a scenario: its title, its equation, the chosen sliders, and steps to try.
class Presenter : public Form {
public:
    explicit Presenter(Session& session);

private:
    void follow_scenario();
    void list_sliders(QMenu& menu);
    void carry_out(const Suggestion& step);

    QLabel* title_;
    QLabel* description_;
    QLabel* steps_;
};

}  // namespace spinodal
