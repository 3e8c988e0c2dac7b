#include "engine/compiler/lowering/sparse_families.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "engine/model/formula/differentiation.hpp"

namespace spinodal {

namespace {

class LabelMatcher {
    using Offset = std::array<int, 3>;
    static constexpr Offset here{};

public:
    explicit LabelMatcher(OperatorGraph& graph)
        : graph_(graph), has_mirrors_(!graph.is_masked() && !graph.has_slopes_at_walls) {}

    /// Its value so many cells away, for the members of this cell.
    Expression at(Expression root, Offset offset) {
        std::map<Expression, Expression>& done = done_[offset];
        const auto is_leaf = [&](Expression node) { return is_atom(node) || done.contains(node); };
        for (const Expression node : nodes_under({root}, is_leaf)) {
            if (done.contains(node)) continue;
            done[node] =
                is_atom(node) ? atom_at(node, offset)
                : node.node().op == Op::when && is_mirrored(node, offset)
                    ? done.at(node.b())
                    : graph_.rebuilt(node, done.at(node.a()), node.b() ? done.at(node.b()) : Expression());
        }
        return done.at(root);
    }

private:
    bool has_members(Expression root) const {
        return std::ranges::any_of(nodes_under({root}), [&](Expression node) {
            return graph_.is(node, Symbol::Kind::label) ||
                   (graph_.is(node, Symbol::Kind::field) && graph_.sparse.holds(node.node().symbol));
        });
    }

    /// Whether it shuts a face on a wall, beyond which the mirror images of the fields give the right flux.
    bool is_mirrored(Expression when, Offset offset) const {
        return has_mirrors_ && offset != here && graph_.is(when.a(), Symbol::Kind::open);
    }

    Expression shifted(Expression a, Offset offset) const {
        for (int axis = 0; axis < 3; ++axis) {
            if (offset.at(axis) != 0)
                a = graph_.make(Operator::shift, a, Shift{axis, offset.at(axis)}.detail());
        }
        return a;
    }

    Expression atom_at(Expression node, Offset offset) {
        if (graph_.is(node, Symbol::Kind::label)) return node;
        if (!has_members(node)) return shifted(node, offset);
        if (!is_operator(node))
            return offset == here ? node : matched(node.node().symbol - graph_.sparse.first, offset);
        if (kind_of(node) != Operator::shift)
            return shifted(graph_.rebuilt(node, at(node.a(), {}), node.b() ? at(node.b(), {}) : Expression()),
                           offset);
        const Shift shift = Shift::of(detail_of(node));
        Offset further = offset;
        further.at(shift.axis) += shift.cells;
        const Expression there = at(node.a(), further);
        // Without mirrors, a flux is only ever taken from the lower face.
        return shift.is_flux && !has_mirrors_
                   ? shifted(graph_.open(2 * shift.axis), offset).with(Op::when, there)
                   : there;
    }

    Expression matched(int slot, Offset offset) const {
        const Expression label = graph_.find(Symbol::Kind::label, slot);
        Expression sum = graph_.constant(0);
        for (int other = 0; other < graph_.sparse.count; ++other)
            sum = sum + label.with(Op::equal, shifted(graph_.find(Symbol::Kind::label, other), offset)) *
                            shifted(graph_.field(graph_.sparse.first + other), offset);
        return sum;
    }

    OperatorGraph& graph_;
    bool has_mirrors_;
    std::map<Offset, std::map<Expression, Expression>> done_;
};

}  // namespace

Expression with_matched_labels(Expression lowered) {
    return graph_of(lowered).sparse.count == 0 ? lowered : LabelMatcher(graph_of(lowered)).at(lowered, {});
}

}  // namespace spinodal
