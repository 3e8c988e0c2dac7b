#pragma once

#include <map>
#include <tuple>

#include "engine/formula/formula.hpp"

namespace spinodal {

/// Builds a formula node by node. It folds constants, drops identities such as `1 * a`, turns small whole
/// powers into products, and hands back the existing node for an expression it has met before.
class Graph {
public:
    int constant(double value);
    int symbol(int number);
    int apply(Op op, int a, int b = -1);

    const Node& node(int number) const { return nodes_[number]; }
    bool equals(int number, double value) const;

    /// The nodes that `result` depends on.
    Formula extract(int result) const;

private:
    int intern(const Node& node);
    int simplified(Op op, int a, int b);
    int whole_power(int base, int exponent);

    std::vector<Node> nodes_;
    std::map<std::tuple<Op, int, int, int, std::uint64_t>, int> known_;
};

}  // namespace spinodal
