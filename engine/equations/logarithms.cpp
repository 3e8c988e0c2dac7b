#include "engine/equations/logarithms.hpp"

namespace spinodal {

Expression with_extended_logs(Expression root, Expression floor, Expression& least) {
    OperatorGraph& graph = graph_of(root);
    return rewrite(root, [&](Expression node, Expression x, Expression b) {
        const bool is_of_fields = node.node().op == Op::log && graph.depends(x, on_fields) &&
                                  !graph.depends(x, on_operators | on_means | on_noise);
        if (!is_of_fields || (x.node().op == Op::max && x.b() == floor)) return graph.rebuilt(node, x, b);
        least = least ? least.with(Op::min, node.a()) : node.a();
        // Not as x − max(x, floor), whose two large parts may be worked out apart, and then fail to cancel.
        return x.with(Op::max, floor).with(Op::log) + (x - floor).with(Op::min, 0) / floor;
    });
}

}  // namespace spinodal
