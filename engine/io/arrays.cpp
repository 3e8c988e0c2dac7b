#include "engine/io/arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "engine/runtime/setup.hpp"
#include "engine/system/file.hpp"

namespace spinodal {
namespace {

constexpr bool is_little_endian = std::endian::native == std::endian::little;

std::size_t width_of(const Numbers& numbers) {
    return bytes_of(numbers).size() / count_of(numbers);
}

std::span<const std::byte> field_bytes(const Scenario& scenario, const Numbers& fields, std::size_t field) {
    const std::size_t each = bytes_of(fields).size() / scenario.fields.size();
    return bytes_of(fields).subspan(field * each, each);
}

void write_bytes(OutputFile& file, std::span<const std::byte> bytes) {
    file.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace

void write_npy(const std::filesystem::path& path, const Scenario& scenario, const Numbers& fields,
               std::size_t field) {
    std::string shape;
    for (const std::int64_t points : scenario.size) shape.insert(0, fmt::format("{}, ", points));
    const std::string description =
        fmt::format("{{'descr': '{}f{}', 'fortran_order': False, 'shape': ({}), }}",
                    is_little_endian ? '<' : '>', width_of(fields), shape);
    write_file(path, [&](OutputFile& file) {
        // Ten bytes of magic, version and length, then 118 of text: the data starts on a multiple of 64.
        file.write({"\x93NUMPY\x01\x00\x76\x00", 10});
        file.write(fmt::format("{:<117}\n", description));
        write_bytes(file, field_bytes(scenario, fields, field));
    });
}

void write_vti(const std::filesystem::path& path, const Scenario& scenario, const Numbers& fields,
               double time) {
    const Grid grid = grid_of(scenario);
    const std::uint64_t each = field_bytes(scenario, fields, 0).size();
    const auto name = [&](std::size_t i) {
        return scenario.fields[i].name;  // A name holds no sign that XML would need escaped.
    };
    std::string arrays;
    for (std::size_t i = 0; i < scenario.fields.size(); ++i) {
        arrays += fmt::format(
            "        <DataArray type=\"Float{}\" Name=\"{}\" format=\"appended\" offset=\"{}\"/>\n",
            8 * width_of(fields), name(i), i * (sizeof(each) + each));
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
        grid.spacing(2), time, name(scenario.shown_index()), arrays, fmt::join(grid.wall, " "));
    write_file(path, [&](OutputFile& file) {
        file.write(head);
        for (std::size_t i = 0; i < scenario.fields.size(); ++i) {
            write_bytes(file, std::as_bytes(std::span(&each, 1)));
            write_bytes(file, field_bytes(scenario, fields, i));
        }
        file.write("\n  </AppendedData>\n</VTKFile>\n");
    });
}

void write_array(const std::filesystem::path& path, const Snapshot& snapshot) {
    const Numbers& fields = snapshot.saved.arrays.at(Snapshot::fields);
    if (has_ending(path, ".vti")) return write_vti(path, snapshot.scenario, fields, snapshot.time);
    write_npy(path, snapshot.scenario, fields, snapshot.scenario.shown_index());
}

}  // namespace spinodal
