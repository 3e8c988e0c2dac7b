#pragma once

#include "ui/panels/form.hpp"

namespace spinodal {

/// The time-stepping scheme and its settings, of which those that it does not use are greyed out.
class SolverPanel : public Form {
public:
    explicit SolverPanel(Session& session);
};

}  // namespace spinodal
