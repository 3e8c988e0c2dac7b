#pragma once

#include "engine/compiler/graph/operator_graph.hpp"

namespace spinodal {

/// Prints expressions for people, much as they are typed. A long part that stands twice gets a name.
class Notation {
public:
    /// Nodes with a label go by that.
    explicit Notation(std::map<int, std::string> labels) : labels_(std::move(labels)) {}

    std::string text(Expression root);
    /// "name = …" for each label that has been used since the last call, and for those that they use in turn.
    std::vector<std::string> take_definitions();

private:
    /// With how tightly it binds.
    struct Phrase {
        std::string text;
        int strength = 0;
        /// It is this text to this whole power.
        std::string base = {};
        int exponent = 1;
    };

    std::string spelled_out(Expression root);
    Phrase phrase(Expression node, const Phrase& a, const Phrase& b) const;
    Phrase named(Expression node);

    std::map<int, std::string> labels_;
    std::vector<Expression> used_;
    std::size_t defined_ = 0;
    int names_made_ = 0;
};

}  // namespace spinodal
