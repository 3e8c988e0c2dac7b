#pragma once

#include "engine/compiler/codegen/printer.hpp"
#include "engine/compiler/schedule/tile_plan.hpp"

namespace spinodal {

/// A row of one of the arrays that a schedule's kernels take.
struct CellArray {
    enum class Name { state, direction, solutions, kept_cells, maps };

    Name name = Name::state;
    int row = 0;

    /// As the first two arguments of VALUE() or SPECTRUM().
    std::string text() const;
};

/// That of a field, a direction, a trial, a solution or a label, or of a value that an earlier step has kept.
CellArray array_of(const Schedule& schedule, Expression node);

/// Prints what one step of a Schedule works out in the cells.
class CellCode {
public:
    CellCode(const Schedule& schedule, const Schedule::Step& step, UniformTable& uniforms);

    /// A function of that name for one point, which reads all its inputs from global memory.
    std::string at_point(const std::string& name) const;
    /// A function of that name for a whole tile (kernels/device/stencil/tiles.cl), with one for each of its
    /// levels. It hands its results or its totals to the function `finish`, with an argument of the type
    /// `ending`.
    std::string on_tile(const std::string& name, const TilePlan& plan, const std::string& finish,
                        const std::string& ending) const;

    /// The inputs that a slab needs ghost planes of, and the most planes on either side.
    const std::vector<Expression>& ghost_inputs() const { return ghost_inputs_; }
    int ghost_planes() const { return ghost_planes_; }

private:
    /// With a plan, it reads that plan's arrays from local memory, but for those that it is to work out.
    Printer printer(const TilePlan* plan, std::span<const TilePlan::Array> own = {}) const;
    std::string read(Expression node, const TilePlan* plan, bool in_halo) const;
    /// The two arguments for an input and its ghost planes.
    std::string source_of(Expression input) const;
    void print_outputs(Printer& print, bool stores_results) const;

    const Schedule& schedule_;
    const Schedule::Step& step_;
    UniformTable& uniforms_;
    std::vector<Expression> ghost_inputs_;
    int ghost_planes_ = 0;
};

/// The tile as a Shape of kernels/device/stencil/tiles.cl.
std::string shape_text(const TilePlan& plan);

/// How any step reads a mean, or the largest size.
std::string read_total(const Schedule& schedule, Expression reduction);

}  // namespace spinodal
