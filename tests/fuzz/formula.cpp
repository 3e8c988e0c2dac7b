// The rate of a field, and on further lines the definitions a and b, the energy and a mobility. It goes
// through the whole compiler.

#include <sstream>

#include "engine/model/reading/completion.hpp"
#include "engine/run/study/explanation.hpp"
#include "tests/fuzz/target.hpp"

void spinodal::fuzz(const std::string& input) {
    std::istringstream lines(input);
    const auto next = [&](const char* otherwise) {
        std::string text;
        return std::getline(lines, text) ? text : otherwise;
    };
    Scenario scenario;
    scenario.size = {6, 4};
    scenario.boundary = {"periodic", "no-flux"};
    scenario.parameters = {{.name = "κ", .value = 1, .min = {}, .max = {}, .help = {}}};
    scenario.fields = {{.name = "c", .rate = next("0"), .initial = {"0"}}, {.name = "d", .initial = {"0"}}};
    scenario.definitions = {{"a", next("1")}, {"b", next("1")}};
    scenario.free_energy = next("d^2");
    scenario.fields[1].mobility.formula = next("1");
    if (input.size() % 2 == 0) scenario.mask = {"x"};
    if (input.size() % 3 == 0) scenario.step = 1;
    complete(scenario);
    expect(!explanation(scenario).empty(), "it can be explained");
    expect(assembled_kernels(scenario).find("κ)") == std::string::npos, "no name reaches a kernel");
}
