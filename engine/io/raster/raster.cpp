#include "engine/io/raster/raster.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engine/io/hdf5/library.hpp"
#include "engine/io/hdf5/seal.hpp"
#include "engine/io/raster/decoders.hpp"
#include "engine/io/raster/threshold.hpp"
#include "engine/support/text/pattern.hpp"

namespace spinodal {
namespace {

using namespace std::string_view_literals;

Parts parts_of(std::string_view bytes, const Reading& reading) {
    const auto has_at = [&](std::size_t place, std::string_view magic) {
        return bytes.substr(std::min(place, bytes.size())).starts_with(magic);
    };
    const auto starts = [&](auto... magic) { return (bytes.starts_with(magic) || ...); };
    const std::string_view start = bytes.substr(0, 1024);
    if (starts("\x93NUMPY")) return {{{}, [=] { return decode_npy(bytes); }}};
    if (starts("\x89PNG")) return {{{}, [=] { return decode_png(bytes); }}};
    if (starts("PK\3\4", "PK\5\6")) return zip_parts(bytes, reading);
    if (!reading.size.empty()) return {{{}, [=] { return decode_raw(bytes, reading); }}};
    if (starts("NRRD000")) return nrrd_parts(bytes);
    if (starts("II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv)) return tiff_parts(bytes);
    if (starts("MATLAB 5.0", "MATLAB 7.3")) return matlab_parts(bytes);
    if (Seal::opens(bytes) || has_hdf5_signature(bytes)) return hdf5_parts(bytes);
    if (has_at(344, "n+1\0"sv) || has_at(4, "n+2\0"sv)) return nifti_parts(bytes);
    if (has_at(208, "MAP") && start.find('\0') < 16) return {{{}, [=] { return decode_mrc(bytes); }}};
    if (starts("# vtk DataFile")) return vtk_legacy_parts(bytes);
    if (start.find("<VTKFile") != std::string_view::npos) return vtk_xml_parts(bytes);
    if (bytes.size() > 3 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '7' &&
        " \r\n"sv.find(bytes[2]) != std::string_view::npos && bytes[3] != 'P')
        return {{{}, [=] { return decode_netpbm(bytes); }}};
    if (Parts picture = picture_parts(bytes); !picture.empty()) return picture;
    if (starts("\xff\xfe", "\xfe\xff") || start.find('\0') == std::string_view::npos) {
        Parts scan = ebsd_parts(bytes, reading.decimal);
        return scan.empty() ? text_parts(bytes, reading.decimal) : scan;
    }
    throw InputError(
        "its format is not known. Give a picture (TIFF, PNG, JPEG, BMP, PGM) or an array (NPY, NPZ, HDF5, "
        "MAT, "
        "VTI, VTK, CSV, NRRD, MRC, NIfTI). A raw file needs its size");
}

std::string some_of(const std::vector<std::string>& names) {
    const std::span shown = std::span(names).first(std::min<std::size_t>(names.size(), 12));
    return fmt::format(
        "\"{}\"{}", fmt::join(shown, "\", \""),
        shown.size() < names.size() ? fmt::format(" and {} more", names.size() - shown.size()) : "");
}

const Part& chosen(const Parts& parts, const std::string& asked, const std::string& usual) {
    if (parts.empty()) throw InputError("it holds no array of real numbers");
    if (asked.empty() && parts.size() == 1) return parts.front();
    std::vector<std::string> names;
    for (const Part& part : parts) {
        if (part.name == (asked.empty() ? usual : asked) || '/' + part.name == asked) return part;
        names.push_back(part.name);
    }
    const auto fits = [&](const Part& part) {
        return asked.empty() ? part.is_default : part.name.ends_with('/' + asked);
    };
    if (std::ranges::count_if(parts, fits) == 1) return *std::ranges::find_if(parts, fits);
    if (asked.empty())
        throw OpenChoice("it holds several fields: " + some_of(names), OpenChoice::Topic::field, names);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (asked == std::to_string(i + 1)) return parts[i];
    }
    throw InputError(fmt::format("it has no field \"{}\", but {}", asked,
                                 names.front().empty() ? "one without a name" : some_of(names)));
}

}  // namespace

std::string Calibration::text() const {
    return fmt::format("{:.7g}{}{}", fmt::join(spacing, " × "), unit.empty() ? "" : " ", unit);
}

std::string Raster::size_text() const {
    std::string text = std::to_string(size[0]);
    for (int axis = 1; axis < axes; ++axis) text += " × " + std::to_string(size.at(axis));
    return text;
}

std::array<double, 2> Raster::extremes() const {
    const Distribution::Tally all = HostValues(values).tally({-INFINITY, INFINITY});
    return all.least <= all.largest ? std::array{all.least, all.largest} : std::array<double, 2>{};
}

bool is_array_file(const std::filesystem::path& path) {
    static const Pattern ending(
        R"((?i)\.(np[yz]|tiff?|png|jpe?g|bmp|p[bgpn]m|mat|vt[ik]|nrrd|nhdr|mrcs?|rec|nii|raw|zip|ang|ctf|dream3d)(\.gz)?$)");
    return ending.is_in(path.filename().string());
}

Raster decode_raster(std::string_view bytes, const Reading& reading, const std::string& usual) {
    const std::string unpacked = bytes.starts_with("\x1f\x8b\x08") ? gunzipped(bytes) : "";
    Raster raster =
        chosen(parts_of(unpacked.empty() ? bytes : unpacked, reading), reading.field, usual).read();
    std::vector<double>& spacing = raster.calibration.spacing;
    const auto unsound = std::ranges::find_if(spacing, [](double x) { return !(x > 1e-100 && x < 1e100); });
    spacing.resize(std::min<std::size_t>(unsound - spacing.begin(), raster.axes));
    return raster;
}

}  // namespace spinodal
