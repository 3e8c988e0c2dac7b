#pragma once

#include <QWidget>

class QFormLayout;

namespace spinodal {

class Session;

/// A slider or a formula for each of the scenario's parameters.
class ParameterRows : public QWidget {
public:
    /// Or for only those that presentation.sliders chooses.
    ParameterRows(Session& session, bool is_presented);

private:
    void follow_scenario();

    Session& session_;
    bool is_presented_;
    QFormLayout* rows_;
    std::vector<std::string> outline_;  ///< All that its controls depend on.
};

}  // namespace spinodal
