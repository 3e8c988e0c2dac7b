#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <pugixml.hpp>
#include <sstream>

#include "engine/io/exports.hpp"
#include "engine/scenario/completion.hpp"
#include "engine/system/file.hpp"

namespace spinodal {

void write_vti(const std::filesystem::path& path, const Snapshot& snapshot) {
    const Grid grid = grid_of(snapshot.scenario);
    const std::vector<NamedArray> all = named_arrays(snapshot);
    const NamedArray shown = stored_on_show(snapshot).value_or(all[snapshot.scenario.shown_index()]);
    const std::uint64_t each = shown.bytes().size();
    // A file's stem holds no sign that XML would need escaped.
    const auto name = [](const NamedArray& array) { return file_stem(array.name); };
    std::string arrays;
    for (std::size_t i = 0; i < all.size(); ++i) {
        arrays += fmt::format(
            "        <DataArray type=\"Float{}\" Name=\"{}\" format=\"appended\" offset=\"{}\"/>\n",
            8 * all[i].width(), name(all[i]), i * (sizeof(each) + each));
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
        std::endian::native == std::endian::little ? "Little" : "Big",
        fmt::format("0 {} 0 {} 0 {}", grid.size[0] - 1, grid.size[1] - 1, grid.size[2] - 1),
        grid.coordinate(0, 0), grid.coordinate(1, 0), grid.coordinate(2, 0), grid.spacing(0), grid.spacing(1),
        grid.spacing(2), snapshot.time, name(shown), arrays, fmt::join(grid.wall, " "));
    write_file(path, [&](OutputFile& file) {
        file.write(head);
        for (const NamedArray& array : all) {
            file.write_bytes(std::as_bytes(std::span(&each, 1)));
            file.write_bytes(array.bytes());
        }
        file.write("\n  </AppendedData>\n</VTKFile>\n");
    });
}

void write_pvd(const std::filesystem::path& path, const TimeSeries& series) {
    const std::filesystem::path folder = path.stem().string() + "_frames";
    make_folder(path.parent_path() / folder);
    pugi::xml_document xml;
    pugi::xml_node root = xml.append_child("VTKFile");
    root.append_attribute("type") = "Collection";
    root.append_attribute("version") = "1.0";
    pugi::xml_node collection = root.append_child("Collection");
    for (std::size_t i = 0; i < series.times.size(); ++i) {
        const std::filesystem::path frame = folder / fmt::format("frame_{:04}.vti", i);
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
