#include "engine/model/editing/blame.hpp"

#include "engine/support/text/pattern.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {

Blame blame_of(const std::string& problem) {
    static const Pattern column(R"(^column (\d+): )");
    static const Pattern unknown(R"(column \d+: (?|unknown name '([^']+)'|(k[xyz]?) is a wavenumber only))");
    return {number_from<int>(column.group_in(problem)), std::string(unknown.group_in(problem))};
}

}  // namespace spinodal
