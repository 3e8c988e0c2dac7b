#include "engine/io/arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "engine/equations/equation_system.hpp"
#include "engine/scenario/completion.hpp"
#include "engine/system/file.hpp"

namespace spinodal {
namespace {

constexpr bool is_little_endian = std::endian::native == std::endian::little;

std::size_t width_of(const Numbers& numbers) {
    return bytes_of(numbers).size() / count_of(numbers);
}

void write_bytes(OutputFile& file, std::span<const std::byte> bytes) {
    file.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void write_vti(const std::filesystem::path& path, const Scenario& scenario,
               const std::vector<NamedArray>& all, const NamedArray& shown, double time) {
    const Grid grid = grid_of(scenario);
    const std::uint64_t each = shown.bytes().size();
    // A file's stem holds no sign that XML would need escaped.
    const auto name = [](const NamedArray& array) { return file_stem(array.name); };
    std::string arrays;
    for (std::size_t i = 0; i < all.size(); ++i) {
        arrays += fmt::format(
            "        <DataArray type=\"Float{}\" Name=\"{}\" format=\"appended\" offset=\"{}\"/>\n",
            8 * width_of(*all[i].whole), name(all[i]), i * (sizeof(each) + each));
    }
    const std::string head = fmt::format(
        R"(<?xml version="1.0" encoding="UTF-8"?>
<VTKFile type="ImageData" version="1.0" byte_order="{0}Endian" header_type="UInt64">
  <ImageData WholeExtent="{1}" Origin="{2} {3} {4}" Spacing="{5} {6} {7}">
    <FieldData>
      <DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{8}</DataArray>
      <DataArray type="UInt8" Name="NoFluxWalls" NumberOfTuples="3" format="ascii">{11:d}</DataArray>
    </FieldData>
    <Piece Extent="{1}">
      <PointData Scalars="{9}">
{10}      </PointData>
    </Piece>
  </ImageData>
  <AppendedData encoding="raw">
_)",
        is_little_endian ? "Little" : "Big",
        fmt::format("0 {} 0 {} 0 {}", grid.size[0] - 1, grid.size[1] - 1, grid.size[2] - 1),
        grid.coordinate(0, 0), grid.coordinate(1, 0), grid.coordinate(2, 0), grid.spacing(0), grid.spacing(1),
        grid.spacing(2), time, name(shown), arrays, fmt::join(grid.wall, " "));
    write_file(path, [&](OutputFile& file) {
        file.write(head);
        for (const NamedArray& array : all) {
            write_bytes(file, std::as_bytes(std::span(&each, 1)));
            write_bytes(file, array.bytes());
        }
        file.write("\n  </AppendedData>\n</VTKFile>\n");
    });
}

}  // namespace

std::span<const std::byte> NamedArray::bytes() const {
    const std::size_t each = bytes_of(*whole).size() / parts;
    return bytes_of(*whole).subspan(place * each, each);
}

std::vector<std::string> array_names(const Scenario& scenario) {
    std::vector<std::string> names = scenario.field_names();
    if (!scenario.has_outputs()) return names;
    const EquationSystem system(scenario);
    std::ranges::transform(system.outputs, std::back_inserter(names), &Observable::name);
    return names;
}

std::vector<NamedArray> named_arrays(const Scenario& scenario, const Numbers& fields,
                                     const Numbers& outputs) {
    const std::vector<std::string> names = array_names(scenario);
    const std::size_t first = scenario.field_count();
    if (count_of(outputs) != (names.size() - first) * grid_of(scenario).cells())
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

void write_npy(const std::filesystem::path& path, const Scenario& scenario, const NamedArray& array) {
    std::string shape;
    for (const std::int64_t points : scenario.size) shape.insert(0, fmt::format("{}, ", points));
    const std::string description =
        fmt::format("{{'descr': '{}f{}', 'fortran_order': False, 'shape': ({}), }}",
                    is_little_endian ? '<' : '>', width_of(*array.whole), shape);
    write_file(path, [&](OutputFile& file) {
        // Ten bytes of magic, version and length, then 118 of text: the data starts on a multiple of 64.
        file.write({"\x93NUMPY\x01\x00\x76\x00", 10});
        file.write(fmt::format("{:<117}\n", description));
        write_bytes(file, array.bytes());
    });
}

void write_array(const std::filesystem::path& path, const Snapshot& snapshot) {
    const Scenario& scenario = snapshot.scenario;
    const std::vector<NamedArray> all = named_arrays(snapshot);
    const auto output = std::ranges::find(all.begin() + std::ssize(scenario.field_names()), all.end(),
                                          scenario.show, &NamedArray::name);
    const bool is_standard =
        scenario.show == "field" || scenario.show == "potential" || scenario.show == "composite";
    if (output == all.end() && !is_standard && !has_ending(path, ".vti"))
        throw InputError(scenario.show + " is shown, but not stored. Add its formula to output.fields.");
    const NamedArray& shown = output != all.end() ? *output : all[scenario.shown_index()];
    has_ending(path, ".vti") ? write_vti(path, scenario, all, shown, snapshot.time)
                             : write_npy(path, scenario, shown);
}

}  // namespace spinodal
