#pragma once

#include "engine/model/formula/parser.hpp"

namespace spinodal {

/// A pointwise formula in which name i is symbol i.
inline Formula parse_formula(std::string_view text, const std::vector<std::string>& names) {
    Graph graph;
    Language language(graph);
    for (int symbol = 0; const std::string& name : names) language.names[name] = graph.symbol(symbol++);
    return graph.extract(Parser(language).read_number(text));
}

}  // namespace spinodal
