#pragma once

#include "engine/model/editing/edits.hpp"
#include "engine/model/formula/range.hpp"

namespace spinodal {

/// Something that can be added to a model.
struct Term {
    std::string name;  ///< Such as "noise".
    std::string title;
    std::string help;
    Edits edits;  ///< With a slider for its strength, which starts where the effect shows.
};

/// Those that the field's equation lacks. `phases` are two typical values of the field. Some may not combine
/// with what the scenario has, which edited() then explains.
std::vector<Term> missing_terms(const Scenario& scenario, const Field& field, Range phases);
/// Those that belong to no field.
std::vector<Term> missing_terms(const Scenario& scenario);

/// `wanted`, with a number if the scenario has that name already.
std::string free_name(const Scenario& scenario, const std::string& wanted);

}  // namespace spinodal
