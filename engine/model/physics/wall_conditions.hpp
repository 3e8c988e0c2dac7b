#pragma once

#include "engine/model/physics/walls.hpp"

namespace spinodal {

/// Names a wall without which an equation could mean two things.
struct AmbiguousWall : KeyError {
    using KeyError::KeyError;
};

/// Holds the equation of a field to what that field does at the walls.
///
/// A field is *transported* where a divergence in its equation holds the field itself. Such an equation needs
/// a condition at each wall, and where the field has no value, that is one on its total flux: nothing crosses
/// but the wall's `flux`. So ions stay between electrodes. Any other equation, such as that of a string's
/// velocity, takes its terms as they are, unless a wall gives it a `flux`.
class WallConditions {
public:
    WallConditions(const std::vector<RunField>& fields, const Walls& walls)
        : fields_(fields), walls_(walls) {}

    /// Says that formulas use this rate or potential. Its divergences are sources in their equations.
    Expression quoted(Expression rate);

    /// Typed terms of that field's equation. `is_transported` says so where the other terms make it so.
    /// Throws AmbiguousWall where a term may as well be a source as a flux.
    Expression imposed(Expression terms, int field, bool is_transported = false);
    /// The same for the flux of a gradient flow, which is never in doubt.
    Expression imposed_on_flow(Expression descent, int field);

    /// With each divergence that transports a field as that field's equation has it, so that it has one
    /// value. This is for formulas with no condition of their own, once the equations are known.
    Expression as_transported(Expression root) const;
    bool is_transported(int field) const { return transported_.contains(field); }

private:
    /// The Ends of an axis, or of every axis, at which the field's total flux is given.
    unsigned closed_ends(const OperatorGraph& graph, int field, int axis) const;
    /// A divergence or its offset, without what it lets through those ends.
    Expression closed(Expression term, int field) const;
    Expression with_closed(Expression root, const std::vector<Expression>& terms, int field);
    void refuse_ambiguous(Expression term, int field) const;

    const std::vector<RunField>& fields_;
    const Walls& walls_;
    std::set<Expression> quoted_;
    std::set<int> transported_;
    /// What the equations have made of their terms; the term itself where two of them differ.
    std::map<Expression, Expression> made_;
};

}  // namespace spinodal
