#include "engine/model/formula/differentiation.hpp"

#include "engine/model/formula/operations.hpp"

namespace spinodal {

Expression chain_rule(Expression node, Expression da, Expression db) {
    if (da.equals(0) && (!db || db.equals(0))) return node.graph->constant(0);
    return operation(node.node().op).chain_rule(node, {node.a(), da}, {node.b(), db});
}

Expression partial_derivative(Expression root, Expression atom) {
    return rewrite(
        root,
        [&](Expression node, Expression da, Expression db) {
            return da ? chain_rule(node, da, db) : root.graph->constant(node == atom ? 1 : 0);
        },
        [&](Expression node) { return node <= atom || is_atom(node); });
}

}  // namespace spinodal
