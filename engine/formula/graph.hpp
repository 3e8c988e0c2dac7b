#pragma once

#include <map>
#include <tuple>

#include "engine/formula/formula.hpp"

namespace spinodal {

/// Builds a formula node by node. It folds constants, drops identities such as `1 * a`, turns small whole
/// powers into products, and hands back the existing node for an expression it has met before.
///
/// A factor that is switched off, as step(c) and max(c, 0) are for c < 0, makes its product 0 even where the
/// other factor is not defined.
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
    struct Traits {
        bool is_switch = false;    ///< It is exactly 0 over whole ranges of the symbols.
        bool is_singular = false;  ///< It may be infinite or undefined for finite symbols.
    };

    int intern(const Node& node);
    Traits traits_of(const Node& node) const;
    Op with_needed_guard(Op op, int a, int b) const;
    int simplified(Op op, int a, int b);
    int whole_power(int base, int exponent);

    std::vector<Node> nodes_;
    std::vector<Traits> traits_;
    std::map<std::tuple<Op, int, int, int, std::uint64_t>, int> known_;
};

}  // namespace spinodal
