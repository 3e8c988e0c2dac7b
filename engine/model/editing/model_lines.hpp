#pragma once

#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// One line of a model as it is shown. Its sides are formulas for the eye.
struct ModelLine {
    std::string path;  ///< The key that it edits; or, for one that follows from the others, a mere name.
    std::string left;
    std::string right;
    std::string remark = {};
    std::string removal = {};  ///< What without() takes to remove it; empty where it must stay.
    bool is_key = true;

    bool operator==(const ModelLine&) const = default;
};

/// The equations and the energy, and then the terms that are in use. No line depends on a parameter's value.
std::vector<ModelLine> equation_lines(const Scenario& scenario);
/// Of those, the equations of the first few fields and the free energy, which say most about a model.
std::vector<ModelLine> leading_lines(const Scenario& scenario);
/// The initial fields, and the measures.
std::vector<ModelLine> run_lines(const Scenario& scenario);

}  // namespace spinodal
