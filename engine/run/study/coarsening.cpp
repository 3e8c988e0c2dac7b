#include "engine/run/study/coarsening.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "engine/run/simulation/setup.hpp"

namespace spinodal {

Coarsening::Coarsening(const Scenario& scenario, const std::vector<Row>& rows)
    : window(fit_window(scenario.fit, rows.back().sample.time)),
      finite_size_time(spinodal::finite_size_time(rows, scenario.shown_index(), grid_of(scenario))) {
    for (std::size_t i = 0; i < length_kinds.size(); ++i) {
        lengths.at(i) = length_series(rows, length_kinds.at(i), scenario.shown_index());
        laws.at(i) = fit_power_law(lengths.at(i), window);
    }
}

std::string Coarsening::warning() const {
    if (!finite_size_time || *finite_size_time >= window.high) return {};
    return fmt::format(
        "From t = {:.3g} the domains are over a quarter of the box, which distorts the law. Fit earlier, or "
        "use a larger box.",
        *finite_size_time);
}

Json Coarsening::json() const {
    Json result{{"from", window.low}, {"to", window.high}};
    for (std::size_t i = 0; i < laws.size(); ++i) {
        if (const std::optional<PowerLaw>& law = laws.at(i))
            result[length_kinds.at(i).name] =
                Json{{"exponent", law->exponent}, {"amplitude", law->amplitude}};
    }
    if (!warning().empty()) result["warning"] = warning();
    return result;
}

std::vector<std::string> Coarsening::lines() const {
    std::vector<std::string> all;
    for (std::size_t i = 0; i < laws.size(); ++i) {
        if (const std::optional<PowerLaw>& law = laws.at(i))
            all.push_back(law_text(length_kinds.at(i), law->exponent, window));
    }
    if (!warning().empty()) all.push_back(warning());
    return all;
}

std::string law_text(const LengthKind& kind, double exponent, Range window) {
    return fmt::format("{} ∝ t^{:.3f} from t = {:g} to {:g}", kind.label, exponent, window.low, window.high);
}

}  // namespace spinodal
