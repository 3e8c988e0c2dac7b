// A formula, and on further lines the definitions a and b.

#include <sstream>

#include "engine/formula/parser.hpp"
#include "tests/fuzz/target.hpp"

void spinodal::fuzz(const std::string& input) {
    std::istringstream lines(input);
    std::string text;
    std::getline(lines, text);
    Vocabulary vocabulary{{"c", "x", "κ"}, true};
    for (const char* name : {"a", "b"}) std::getline(lines, vocabulary.definitions[name]);

    const Formula typed = parse_formula(text, vocabulary);
    const int floor = std::max(3, typed.symbol_count());
    const Formula extended = typed.with_extended_logs(1, floor);
    for (const Formula& formula :
         {typed, extended.derivative(0).derivative(0), typed.least_log_argument(1).value_or(typed)}) {
        formula(std::vector(floor + 1, 0.5));
        expect(formula.opencl(std::vector<std::string>(floor + 1, "u")).find("κ") == std::string::npos,
               "no name reaches a kernel");
    }
}
