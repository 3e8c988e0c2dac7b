#include "engine/device/compute/source.hpp"

#include <fmt/format.h>

#include <set>
#include <sstream>

#include "engine/support/text/pattern.hpp"
#include "resources/embedded.hpp"

namespace spinodal {
namespace {

void paste(std::string& text, const std::string& path, const Generated& generated,
           std::set<std::string>& pasted) {
    if (!pasted.insert(path).second) return;
    const auto& files = generated.files.contains(path) ? generated.files : embedded_files();
    if (!files.contains(path)) {
        text += fmt::format("#error {} is missing\n", path);  // It may stand in a branch that is not taken.
        return;
    }
    constexpr std::string_view include = "#include \"";
    std::istringstream lines(files.at(path));
    bool is_counted = false;
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
        ++number;
        if (line == "#pragma each_time") pasted.erase(path);
        if (line.starts_with(include)) {
            paste(text, line.substr(include.size(), line.rfind('"') - include.size()), generated, pasted);
            is_counted = false;
            continue;
        }
        if (!is_counted) text += fmt::format("#line {} \"{}\"\n", number, path);
        text += line + '\n';
        // A branch that is not taken loses its `#line`.
        is_counted = is_counted || !line.starts_with("#endif");
    }
}

}  // namespace

Generated operator+(Generated first, const Generated& second) {
    first.macros.insert(second.macros.begin(), second.macros.end());
    first.files.insert(second.files.begin(), second.files.end());
    return first;
}

Generated macros(std::initializer_list<std::pair<const char*, std::size_t>> values) {
    Generated generated;
    for (const auto& [name, value] : values) generated.macros[name] = std::to_string(value);
    return generated;
}

std::string redefinitions(const Generated& generated) {
    std::string text;
    for (const auto& [name, value] : generated.macros)
        text += fmt::format("#undef {0}\n#define {0} {1}\n", name, value);
    return text;
}

Generated precision_macros(Precision precision) {
    return macros({{"DOUBLE", precision == Precision::fp64 ? 1 : 0}});
}

std::string program_text(const std::string& path, const Generated& generated) {
    std::string text;
    for (const auto& [name, value] : generated.macros) text += fmt::format("#define {} {}\n", name, value);
    std::set<std::string> pasted;
    paste(text, path, generated, pasted);
    return text;
}

std::string with_own_lines(const std::string& log, const std::string& program) {
    static const Pattern directive(R"re(^#line (\d+) "(.*)")re");
    static const Pattern message(R"(^<kernel>:(\d+)(:.*))");
    std::vector<std::string> places{""};
    std::istringstream lines(program);
    std::pair<std::string, int> next{"<kernel>", 1};
    for (std::string line; std::getline(lines, line);) {
        places.push_back(fmt::format("{}:{}", next.first, next.second++));
        if (const auto found = directive.find(line); !found.empty())
            next = {std::string(found[2]), std::stoi(std::string(found[1]))};
    }
    std::string text;
    std::istringstream messages(log);
    for (std::string line; std::getline(messages, line);) {
        const auto found = message.find(line);
        const std::size_t number = found.empty() ? places.size() : std::stoul(std::string(found[1]));
        text += (number < places.size() ? places[number] + std::string(found[2]) : line) + '\n';
    }
    return text;
}

}  // namespace spinodal
