#include "engine/io/results/arrays.hpp"

#include <fmt/format.h>

#include <bit>

#include "engine/device/fft/slab.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/support/system/file.hpp"

namespace spinodal {

std::span<const std::byte> NamedArray::bytes() const {
    const std::size_t each = bytes_of(*whole).size() / parts;
    return bytes_of(*whole).subspan(place * each, each);
}

std::vector<std::string> array_names(const Scenario& scenario) {
    std::vector<std::string> names = scenario.field_names();
    if (!scenario.has_outputs()) return names;
    const EquationSystem system = equations_of(scenario);
    std::ranges::transform(system.outputs, std::back_inserter(names), &Observable::name);
    return names;
}

std::vector<NamedArray> named_arrays(const Scenario& scenario, const Numbers& fields,
                                     const Numbers& outputs) {
    const std::vector<std::string> names = array_names(scenario);
    const std::size_t first = scenario.field_count();
    if (count_of(outputs) != (names.size() - first) * (count_of(fields) / first))
        throw InputError("The checkpoint is damaged: it lacks the values of output.fields.");
    std::vector<NamedArray> arrays;
    for (std::size_t i = 0; i < names.size(); ++i)
        arrays.push_back(i < first ? NamedArray{names[i], &fields, i, first}
                                   : NamedArray{names[i], &outputs, i - first, names.size() - first});
    return arrays;
}

std::vector<NamedArray> named_arrays(const Snapshot& snapshot) {
    static const Numbers none;
    const std::map<std::string, Numbers>& arrays = snapshot.saved.arrays;
    return named_arrays(snapshot.scenario, arrays.at(Snapshot::fields),
                        arrays.contains(Snapshot::outputs) ? arrays.at(Snapshot::outputs) : none);
}

void write_npy(const std::filesystem::path& path, const Scenario& scenario, const NamedArray& array,
               const Communicator& communicator) {
    std::string shape;
    for (const std::int64_t points : scenario.size) shape.insert(0, fmt::format("{}, ", points));
    const std::string description =
        fmt::format("{{'descr': '{}f{}', 'fortran_order': False, 'shape': ({}), }}",
                    std::endian::native == std::endian::little ? '<' : '>', array.width(), shape);
    // Ten bytes of magic, version and length, then 118 of text: the data starts on a multiple of 64.
    const std::string head =
        std::string("\x93NUMPY\x01\x00\x76\x00", 10) + fmt::format("{:<117}\n", description);
    std::vector<Piece> pieces{
        {head.size() + Slab(grid_of(scenario), communicator).cells().first * array.width(), array.bytes()}};
    if (communicator.leads()) pieces.push_back({0, std::as_bytes(std::span(head))});
    write_pieces(path, std::move(pieces), communicator);
}

std::optional<NamedArray> stored_on_show(const Snapshot& snapshot) {
    const Scenario& scenario = snapshot.scenario;
    const std::vector<NamedArray> all = named_arrays(snapshot);
    const auto output = std::ranges::find(all.begin() + std::ssize(scenario.field_names()), all.end(),
                                          scenario.show, &NamedArray::name);
    if (output != all.end()) return *output;
    if (scenario.show == "field" || scenario.show == "potential" || scenario.show == "composite")
        return all[scenario.shown_index()];
    return std::nullopt;
}

NamedArray array_on_show(const Snapshot& snapshot) {
    if (const std::optional<NamedArray> shown = stored_on_show(snapshot)) return *shown;
    throw InputError(snapshot.scenario.show + " is shown, but not stored. Add its formula to output.fields.");
}

}  // namespace spinodal
