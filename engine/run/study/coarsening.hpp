#pragma once

#include "engine/analysis/power_law.hpp"
#include "engine/model/scenario/scenario.hpp"
#include "engine/support/text/json.hpp"

namespace spinodal {

/// The three lengths of the field that a scenario's view picks, and their power laws in its `analysis.fit`.
struct Coarsening {
    /// There is at least one row.
    Coarsening(const Scenario& scenario, const std::vector<Row>& rows);

    Range window;
    std::array<Series, length_kinds.size()> lengths;
    std::array<std::optional<PowerLaw>, length_kinds.size()> laws;
    std::optional<double> finite_size_time;

    /// Empty unless the window reaches into the time when the domains feel the box.
    std::string warning() const;
    Json json() const;
    /// The laws and the warning, in words.
    std::vector<std::string> lines() const;
};

/// "2π/⟨k⟩ ∝ t^0.316 from t = 200 to 2000".
std::string law_text(const LengthKind& kind, double exponent, Range window);

}  // namespace spinodal
