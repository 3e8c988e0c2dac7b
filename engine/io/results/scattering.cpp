#include "engine/io/results/scattering.hpp"

#include <map>

#include "engine/io/results/cansas.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/unicode.hpp"

namespace spinodal {
namespace {

/// Without its accent, Å is an A.
std::string length_unit_in(const std::string& heading) {
    static const Pattern per_nanometre("nm");
    static const Pattern per_angstrom(
        R"((?i)ang|(1\s*/\s*|inv\w*?[ _]?)A|A(\xcc\x8a)?\s*(\^|\*\*)?[({]?(-|−|⁻))");
    static const Pattern per_other(R"(1\s*/\s*((?:[pucm]|µ|μ)?m)\b)");
    if (per_nanometre.is_in(heading)) return "nm";
    return per_angstrom.is_in(decomposed(heading)) ? "Å" : std::string(per_other.group_in(heading));
}

/// In nanometres; NaN for one that is not known.
double size_of_unit(const std::string& unit) {
    static const std::map<std::string, double> sizes{{"pm", 1e-3}, {decomposed("Å"), 0.1},
                                                     {"A", 0.1},   {"nm", 1},
                                                     {"um", 1e3},  {decomposed("µm"), 1e3},
                                                     {"μm", 1e3},  {"mm", 1e6},
                                                     {"cm", 1e7},  {"m", 1e9}};
    const auto known = sizes.find(decomposed(unit));
    return known == sizes.end() ? NAN : known->second;
}

StoredCurve curve_of_table(const ForeignTable& table, const std::filesystem::path& path,
                           const std::vector<std::string>& columns) {
    const Roles roles{
        {{"wavenumber",
          {"^[qk]$", "^(wave(number|vector)|scatteringvector|momentumtransfer)[qk]?$",
           "^[qk](1|inv|per)?(nm|a|ang|angstrom)1?$"}},
         {"intensity",
          {"^iq?$", "^(scattered)?intensit(y|at|e)i?$", "^(int|iexp|iobs|counts|sq|sk|structurefactor)$",
           "^i(1|inv)?(cm|au)1?$"}},
         {"error",
          {"^(sig|sigma|d|delta|err|error|std|stdev|stddev|sd)iq?$|^i(err|error|dev|sig|sigma|std)$",
           "^(sig|sigma|err|errors?|std|stdev|stddev|sd|esd|uncertainty|fehler)$"}}},
        true};
    const std::vector<int> places = columns_for(roles, table, path.string(), columns);
    std::vector<std::vector<double>> lists = table.numbers(places);
    lists.resize(3);
    return {std::move(lists[0]), std::move(lists[1]), std::move(lists[2]), table.names()[places[0]]};
}

/// Without the points that lack a value, and by rising q.
Scattering checked_curve(const StoredCurve& stored, const std::filesystem::path& path) {
    Scattering curve{path.stem().string(), {}, length_unit_in(stored.q_label)};
    for (std::size_t i = 0; i < stored.q.size(); ++i) {
        const double error = !stored.errors.empty() && stored.errors[i] > 0 ? stored.errors[i] : NAN;
        if (std::isfinite(stored.q[i] + stored.intensities[i]))
            curve.points.push_back({stored.q[i], stored.intensities[i], error});
    }
    if (curve.points.empty())
        throw InputError(path.string() + " has no line with both a wavenumber and an intensity.");
    std::ranges::stable_sort(curve.points, {}, &Scattering::Point::q);
    std::size_t repeats = 0;
    for (std::size_t i = 1; i < curve.points.size(); ++i)
        repeats += curve.points[i].q == curve.points[i - 1].q ? 1 : 0;
    if (2 * repeats >= curve.points.size())
        throw InputError(
            path.string() +
            " repeats its wavenumbers, so it holds several curves. Save each in a file of its own.");
    return curve;
}

}  // namespace

Scattering Scattering::in_unit(const std::string& unit) const {
    const double factor = size_of_unit(unit) / size_of_unit(length_unit);
    if (std::isnan(factor)) return *this;
    Scattering converted{name, points, unit};
    for (Point& point : converted.points) point.q *= factor;
    return converted;
}

Scattering::Fit Scattering::fit(const StructureFactor& structure) const {
    const std::vector<double>& k = structure.k;
    const bool is_weighted = std::ranges::any_of(points, [](const Point& point) { return point.error > 0; });
    Fit found;
    double model_squares = 0;
    double data_squares = 0;
    double products = 0;
    for (const auto& [q, intensity, error] : points) {
        if (k.size() < 2 || q < k.front() || q > k.back() || (is_weighted && !(error > 0))) continue;
        const std::size_t i = std::lower_bound(k.begin() + 1, k.end(), q) - k.begin();
        const double model =
            std::lerp(structure.s[i - 1], structure.s[i], (q - k[i - 1]) / (k[i] - k[i - 1]));
        const double weight = is_weighted ? 1 / (error * error) : 1;
        model_squares += weight * model * model;
        data_squares += weight * intensity * intensity;
        products += weight * model * intensity;
        ++found.points;
    }
    if (products > 0)
        found = {products / model_squares, found.points,
                 1 - products / model_squares * products / data_squares};
    return found;
}

std::vector<Scattering> read_scattering(const std::filesystem::path& path,
                                        const std::vector<std::string>& columns, const std::string& decimal) {
    const std::string contents = table_contents(path);
    const std::vector<StoredCurve> stored =
        is_cansas(contents)
            ? cansas_curves(path, contents)
            : std::vector{curve_of_table(ForeignTable(path, contents, decimal), path, columns)};
    std::vector<Scattering> curves;
    for (const StoredCurve& each : stored) {
        Scattering& curve = curves.emplace_back(checked_curve(each, path));
        if (stored.size() > 1) curve.name += ' ' + std::to_string(curves.size());
    }
    return curves;
}

}  // namespace spinodal
