#include "engine/compiler/graph/operator_table.hpp"

namespace spinodal {
namespace {

using O = Operator;
using Family = OperatorTraits::Family;
using enum OperatorTraits::Reach;
using enum OperatorTraits::Parity;
using Uniform = OperatorTraits::OfUniform;

// clang-format off
constexpr OperatorTraits operator_table[] = {
    // kind              name          family              reach       of uniform       parity           adjoint             sign  0 at rest
    {O::gradient,        "d",          Family::derivative, neighbours, Uniform::zero,   odd_along_axis,  O::divergence,      -1,   true},
    {O::divergence,      "d",          Family::derivative, neighbours, Uniform::zero,   even_along_axis, O::gradient,        -1,   true},
    {O::full_gradient,   "d",          Family::derivative, neighbours, Uniform::zero,   odd_along_axis,  O::full_divergence, -1,   true},
    {O::full_divergence, "d",          Family::derivative, neighbours, Uniform::zero,   even_along_axis, O::full_gradient,   -1,   true},
    {O::laplacian,       "lap",        Family::laplacian,  neighbours, Uniform::zero,   in_detail,       O::laplacian,       1,    true},
    {O::filter,          "filter",     Family::filter,     box,        Uniform::node,   in_detail,       O::filter,          1,    false},
    {O::mean,            "mean",       Family::reduction,  box,        Uniform::itself, kept,            O::mean,            1,    false},
    {O::typical,         "mean",       Family::reduction,  box,        Uniform::itself, kept,            {},                 0,    false},
    {O::largest,         "largest",    Family::reduction,  box,        Uniform::itself, kept,            {},                 0,    false},
    {O::on_faces,        "on_faces",   Family::other,      neighbours, Uniform::itself, kept,            {},                 0,    false},
    {O::neighbour,       "neighbour",  Family::other,      neighbours, Uniform::itself, kept,            {},                 0,    false},
    {O::shift,           "shift",      Family::other,      neighbours, Uniform::itself, kept,            {},                 0,    false},
    {O::load,            "",           Family::other,      box,        Uniform::node,   kept,            {},                 0,    false},
    {O::fixed_gradient,  "d",          Family::other,      neighbours, Uniform::node,   kept,            O::open_divergence, -1,   true},
    {O::open_divergence, "d",          Family::other,      neighbours, Uniform::node,   kept,            O::fixed_gradient,  -1,   true},
    {O::offset,          "from_walls", Family::other,      cell,       Uniform::node,   kept,            O::offset,          1,    true},
    {O::at_edge,         "at_edge",    Family::other,      cell,       Uniform::node,   kept,            {},                 0,    true},
    {O::from_faces,      "from_faces", Family::other,      neighbours, Uniform::node,   kept,            O::to_faces,        1,    false},
    {O::to_faces,        "to_faces",   Family::other,      neighbours, Uniform::node,   kept,            O::from_faces,      1,    false},
    {O::held,            "",           Family::other,      cell,       Uniform::node,   in_detail,       {},                 0,    false},
    {O::pair,            "",           Family::other,      cell,       Uniform::node,   kept,            {},                 0,    true},
    {O::multigrid,       "multigrid",  Family::other,      box,        Uniform::node,   kept,            {},                 0,    true},
    {O::solve,           "solve",      Family::other,      box,        Uniform::node,   kept,            {},                 0,    true},
    {O::part,            "",           Family::other,      cell,       Uniform::node,   kept,            {},                 0,    true},
};
// clang-format on

constexpr bool has_every_operator_in_order() {
    int number = 0;
    for (const OperatorTraits& row : operator_table) {
        if (static_cast<int>(row.kind) != number++) return false;
    }
    return number == static_cast<int>(Operator::part) + 1;
}
static_assert(has_every_operator_in_order());

}  // namespace

const OperatorTraits& traits_of(Operator kind) {
    return operator_table[static_cast<int>(kind)];
}

}  // namespace spinodal
