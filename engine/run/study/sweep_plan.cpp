#include "engine/run/study/sweep_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/run/study/batch_run.hpp"
#include "engine/support/text/digest.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/spelling.hpp"

namespace spinodal {
namespace {

/// At the commas outside brackets and quotes.
std::vector<std::string> split_values(std::string_view text) {
    std::vector<std::string> values(1);
    int depth = 0;
    char quote = 0;
    for (const char c : text) {
        if (c == quote || (quote == 0 && (c == '"' || c == '\''))) quote = quote == 0 ? c : '\0';
        if (quote == 0 && (c == '(' || c == '[' || c == '{')) ++depth;
        if (quote == 0 && (c == ')' || c == ']' || c == '}')) --depth;
        if (c == ',' && depth == 0 && quote == 0) {
            values.emplace_back();
        } else {
            values.back() += c;
        }
    }
    std::vector<std::string> distinct;
    for (const std::string& value : values) {
        if (const std::string bare(trimmed(value)); !bare.empty() && std::ranges::count(distinct, bare) == 0)
            distinct.push_back(bare);
    }
    return distinct;
}

/// Where letters have to go, a digest keeps the name apart from others.
std::string folder_name(const std::string& name) {
    const std::string joined = Pattern(", ").replace(name, "_");
    const std::string safe = Pattern(R"([^\w=.+-]+)").replace(joined, "-").substr(0, 100);
    return safe == joined ? safe : safe + '-' + digest_of(joined).substr(0, 8);
}

}  // namespace

SweepPlan::SweepPlan(const Loader& load, const std::vector<std::string>& varied, std::int64_t seeds) {
    std::vector<std::vector<std::string>> lists;
    std::vector<std::int64_t> first_seeds;
    double count = 1;
    for (const std::string& text : varied) {
        const std::size_t sign = text.find('=');
        const std::string key(trimmed(text.substr(0, sign)));
        std::vector<std::string> values =
            split_values(sign == std::string::npos ? "" : text.substr(sign + 1));
        if (key.empty() || values.empty())
            throw InputError(
                fmt::format("--vary {}: write it as KEY=V1,V2, such as parameters.kappa=1,2", text));
        if (std::ranges::count(keys_, key) > 0)
            throw InputError(fmt::format("--vary {}: this key is varied twice", key));
        if (key == "time.seed") {
            for (const std::string& value : values) first_seeds.push_back(load({"time.seed=" + value}).seed);
            continue;
        }
        count *= static_cast<double>(values.size());
        keys_.push_back(key);
        lists.push_back(std::move(values));
    }
    if (const double runs =
            count * static_cast<double>(seeds * std::max<std::int64_t>(1, std::ssize(first_seeds)));
        runs > most_runs)
        throw InputError(fmt::format("This sweep has {:g} runs, and the most are {}.", runs, most_runs));
    add_points(load, lists, static_cast<std::size_t>(count));

    if (first_seeds.empty()) first_seeds.push_back(scenario().seed);
    std::set<std::int64_t> all_seeds;
    for (const std::int64_t first : first_seeds) {
        if (seeds - 1 > std::numeric_limits<std::int64_t>::max() - first)
            throw InputError(fmt::format("time.seed: {} is too large to count {} seeds from.", first, seeds));
        for (std::int64_t i = 0; i < seeds; ++i) all_seeds.insert(first + i);
    }
    for (std::size_t point = 0; point < points_.size(); ++point) {
        const std::string prefix = keys_.empty() ? "" : folder_name(points_[point].name) + '_';
        for (const std::int64_t seed : all_seeds)
            runs_.push_back({point, seed, fmt::format("{}seed={}", prefix, seed)});
    }
}

const Scenario& SweepPlan::scenario() const {
    const auto sound =
        std::ranges::find_if(points_, [](const Point& point) { return point.scenario.has_value(); });
    if (sound == points_.end()) throw InputError(points_.front().error);
    return *sound->scenario;
}

void SweepPlan::add_points(const Loader& load, const std::vector<std::vector<std::string>>& lists,
                           std::size_t count) {
    for (std::size_t number = 0; number < count; ++number) {
        Point& point = points_.emplace_back();
        std::vector<std::string> overrides;
        std::vector<std::string> names;
        for (std::size_t key = 0, stride = count; key < keys_.size(); ++key) {
            stride /= lists[key].size();
            point.values.push_back(lists[key][number / stride % lists[key].size()]);
            overrides.push_back(keys_[key] + '=' + point.values.back());
            names.push_back(overrides.back().starts_with("parameters.")
                                ? overrides.back().substr(keys_[key].find('.') + 1)
                                : overrides.back());
        }
        point.name = listed(names);
        try {
            point.scenario = load(overrides);
        } catch (const InputError& error) {
            point.error = error.what();
            continue;
        }
        point.scenario->end = end_of(*point.scenario);
        if (point.scenario->probes.size() != scenario().probes.size() ||
            point.scenario->field_names() != scenario().field_names())
            throw InputError(
                "--vary: all runs need the same fields and the same number of probes, to share one table");
    }
    scenario();
}

}  // namespace spinodal
