#pragma once

#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/model/formula/language.hpp"
#include "engine/model/formula/syntax.hpp"

namespace spinodal {

/// Turns the Syntax of formulas into the language's graph.
///
/// A definition is read once for each set of further names, arguments and indices. A function may read
/// another formula meanwhile. An InputError gives the column and the cure, and leaves the parser unfit for
/// more.
class Parser {
public:
    explicit Parser(const Language& language) : language_(language) {}

    /// The `further_names` come before all others, and must outlive the parser.
    Value read(std::string_view text, const Names* further_names = nullptr);
    Expression read_number(std::string_view text, const Names* further_names = nullptr);

    /// The definitions that have been read without further names.
    std::map<std::string, Value> definitions() const;

private:
    class Reading;

    const Language& language_;
    /// The further names that were in force, the definition, the nodes of its arguments, and the indices
    /// around it if it uses any.
    using Use = std::tuple<const Names*, std::string, std::vector<int>, Names>;
    std::map<Use, Value> expanded_;
    std::set<std::pair<const Names*, std::string>> being_expanded_;
    std::map<std::string, Syntax> syntaxes_;  ///< Of the definitions.
    std::size_t inherited_indices_ = 0;  ///< How often a definition has used an index of the sum around it.
    int depth_ = 0;
};

inline constexpr const char* vector_for_number =
    "is a vector, but a number belongs here. Take a component, as in w.x, or use dot() or div()";

inline constexpr const char* number_for_vector =
    "is a number, but a vector belongs here. Make one with vector(), as in vector(0, -1)";

/// Where the name first stands in the text as a whole word, or else the length of the text.
std::size_t first_mention(std::string_view text, std::string_view name);
inline bool mentions(std::string_view text, std::string_view name) {
    return first_mention(text, name) < text.size();
}

/// Whether a formula can refer to something by this name.
bool is_formula_name(std::string_view name);

}  // namespace spinodal
