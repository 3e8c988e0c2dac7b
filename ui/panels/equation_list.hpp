#pragma once

#include <QFrame>

#include "engine/model/editing/model_lines.hpp"

namespace spinodal {

class Session;

/// Lines of the model as typeset mathematics. A click on one opens its formula in place.
class EquationList : public QFrame {
public:
    using Lister = std::vector<ModelLine> (*)(const Scenario&);

    EquationList(Session& session, Lister lister);

private:
    void follow_scenario();

    Session& session_;
    Lister lister_;
    Scenario listed_;  ///< Without the values of its parameters.
    /// By path. A row lives as long as its key is in use, so that what is typed there is not lost.
    std::map<std::string, QWidget*> rows_;
};

}  // namespace spinodal
