#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <pugixml.hpp>
#include <sstream>

#include "engine/io/raster/vtk.hpp"
#include "engine/io/results/exports.hpp"
#include "engine/model/reading/completion.hpp"
#include "engine/support/system/file.hpp"

namespace spinodal {
namespace {

/// One array of the point data.
struct PointArray {
    std::string name;  ///< The stem of a file, which holds no sign that XML would need escaped.
    std::string type;
    std::size_t components = 1;
    std::uint64_t bytes = 0;
    std::function<void(OutputFile&)> write;
};

PointArray scalar_array(const NamedArray& array) {
    return {file_stem(array.name), fmt::format("Float{}", 8 * array.width()), 1, array.bytes().size(),
            [array](OutputFile& file) { file.write_bytes(array.bytes()); }};
}

/// VTK's vectors have three components, so those beyond the grid's axes are 0.
PointArray vector_array(const std::string& name, const std::vector<NamedArray>& components) {
    const auto write = [components](OutputFile& file) {
        const std::size_t width = components[0].width();
        std::vector<std::byte> triples(3 * components[0].bytes().size());
        for (std::size_t axis = 0; axis < components.size(); ++axis) {
            const std::span<const std::byte> own = components[axis].bytes();
            for (std::size_t at = 0; at < own.size(); at += width)
                std::memcpy(&triples[3 * at + axis * width], &own[at], width);
        }
        file.write_bytes(triples);
    };
    const PointArray first = scalar_array(components[0]);
    return {file_stem(name), first.type, 3, 3 * first.bytes, write};
}

/// The velocity of a flow is stored as vx, vy and vz, and a vector F of output.fields as F.x, F.y and F.z.
std::vector<PointArray> vector_arrays(const Scenario& scenario, const std::vector<NamedArray>& all) {
    std::vector<PointArray> vectors;
    const auto add = [&](const std::string& name, const std::string& prefix) {
        std::vector<NamedArray> components;
        for (std::size_t axis = 0; axis < scenario.size.size(); ++axis) {
            const auto found = std::ranges::find(all, prefix + "xyz"[axis], &NamedArray::name);
            if (found == all.end()) return;
            components.push_back(*found);
        }
        if (std::ranges::count(vectors, file_stem(name), &PointArray::name) == 0)
            vectors.push_back(vector_array(name, components));
    };
    if (scenario.flow.is_set()) add("v", "v");
    for (const std::string& formula : scenario.output_fields) add(formula, formula + '.');
    return vectors;
}

/// Hides the points outside a mask, where every field is NaN.
PointArray ghost_array(const NamedArray& field) {
    const std::size_t points = field.bytes().size() / field.width();
    const auto write = [field, points](OutputFile& file) {
        std::string flags(points, 0);
        std::visit(
            [&](const auto& values) {
                for (std::size_t i = 0; i < points; ++i)
                    flags[i] = std::isnan(values[field.place * points + i]) ? vtk_hidden_point : 0;
            },
            *field.whole);
        file.write(flags);
    };
    return {vtk_ghost_name, "UInt8", 1, points, write};
}

}  // namespace

void write_vti(const std::filesystem::path& path, const Snapshot& snapshot) {
    const Grid grid = grid_of(snapshot.scenario);
    const std::vector<NamedArray> stored = named_arrays(snapshot);
    const NamedArray shown = stored_on_show(snapshot).value_or(stored[snapshot.scenario.shown_index()]);
    const std::vector<PointArray> vectors = vector_arrays(snapshot.scenario, stored);
    std::vector<PointArray> all;
    std::ranges::transform(stored, std::back_inserter(all), scalar_array);
    all.insert(all.end(), vectors.begin(), vectors.end());
    if (snapshot.scenario.has_outside()) all.push_back(ghost_array(stored[0]));

    std::string roles = fmt::format(R"(Scalars="{}")", file_stem(shown.name));
    if (!vectors.empty()) roles += fmt::format(R"( Vectors="{}")", vectors[0].name);
    std::string arrays;
    for (std::uint64_t offset = 0; const PointArray& array : all) {
        arrays += fmt::format(
            R"(        <DataArray type="{}" Name="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)"
            "\n",
            array.type, array.name, array.components, offset);
        offset += sizeof(array.bytes) + array.bytes;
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
      <PointData {9}>
{10}      </PointData>
    </Piece>
  </ImageData>
  <AppendedData encoding="raw">
_)",
        std::endian::native == std::endian::little ? "Little" : "Big",
        fmt::format("0 {} 0 {} 0 {}", grid.size[0] - 1, grid.size[1] - 1, grid.size[2] - 1),
        grid.coordinate(0, 0), grid.coordinate(1, 0), grid.coordinate(2, 0), grid.spacing(0), grid.spacing(1),
        grid.spacing(2), snapshot.time, roles, arrays, fmt::join(grid.wall, " "));
    write_file(path, [&](OutputFile& file) {
        file.write(head);
        for (const PointArray& array : all) {
            file.write_bytes(std::as_bytes(std::span(&array.bytes, 1)));
            array.write(file);
        }
        file.write("\n  </AppendedData>\n</VTKFile>\n");
    });
}

void write_pvd(const std::filesystem::path& path, const TimeSeries& series) {
    const std::filesystem::path folder = frame_folder_of(path);
    make_folder(folder);
    pugi::xml_document xml;
    pugi::xml_node root = xml.append_child("VTKFile");
    root.append_attribute("type") = "Collection";
    root.append_attribute("version") = "1.0";
    pugi::xml_node collection = root.append_child("Collection");
    for (std::size_t i = 0; i < series.times.size(); ++i) {
        const std::filesystem::path frame = folder.filename() / frame_name(i, ".vti");
        write_vti(path.parent_path() / frame, *series.read(i));
        pugi::xml_node entry = collection.append_child("DataSet");
        entry.append_attribute("timestep") = fmt::format("{}", series.times[i]).c_str();
        entry.append_attribute("file") = frame.generic_string().c_str();
    }
    std::ostringstream text;
    xml.save(text, "  ");
    write_text(path, text.str());
}

}  // namespace spinodal
