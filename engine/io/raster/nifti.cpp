// NIfTI-1 and NIfTI-2 in one file. The format's own library reads the header.

#include "engine/io/raster/decoders.hpp"

#if SPINODAL_NIFTI
#include <fmt/format.h>
#include <nifti2_io.h>

#include <cstring>
#include <map>
#include <memory>

namespace spinodal {
namespace {

template <typename Header>
Header nifti_header(std::string_view bytes) {
    if (bytes.size() < sizeof(Header)) throw InputError("it is cut short");
    Header header{};
    std::memcpy(&header, bytes.data(), sizeof header);
    // The library would follow any count of axes beyond the end of its list.
    auto axes = header.dim[0];
    if (header.sizeof_hdr != sizeof header) nifti_swap_Nbytes(1, sizeof axes, &axes);
    if (axes < 1 || axes > 7) throw InputError("its header is damaged");
    return header;
}

NumberType nifti_type(const nifti_image& image) {
    const std::string_view name = nifti_datatype_string(image.datatype);
    if (!name.starts_with("FLOAT") && !name.starts_with("INT") && !name.starts_with("UINT"))
        throw InputError(fmt::format("its values are of type {}, and only real numbers can be read", name));
    return {name[0] == 'F'   ? 'f'
            : name[0] == 'I' ? 'i'
                             : 'u',
            static_cast<std::size_t>(image.nbyper), image.byteorder != nifti_short_order()};
}

}  // namespace

Parts nifti_parts(std::string_view bytes) {
    const std::shared_ptr<nifti_image> image(
        bytes.substr(4, 3) == "n+2" ? nifti_convert_n2hdr2nim(nifti_header<nifti_2_header>(bytes), nullptr)
                                    : nifti_convert_n1hdr2nim(nifti_header<nifti_1_header>(bytes), nullptr),
        nifti_image_free);
    if (!image) throw InputError("its header is damaged");
    const auto points = [&](int axis) {
        return axis <= image->ndim ? static_cast<std::size_t>(image->dim[axis]) : 1;
    };
    Raster empty = shaped({points(3), points(2), points(1)});
    if (empty.size[2] == 1) empty.axes = 2;
    static const std::map<int, std::string> units{
        {NIFTI_UNITS_METER, "m"}, {NIFTI_UNITS_MM, "mm"}, {NIFTI_UNITS_MICRON, "µm"}};
    empty.calibration = {{image->dx, image->dy, image->dz},
                         units.contains(image->xyz_units) ? units.at(image->xyz_units) : ""};
    const NumberType type = nifti_type(*image);
    const std::string_view data = bytes.substr(std::min<std::size_t>(bytes.size(), image->iname_offset));
    const std::size_t stride = empty.count() * type.bytes;

    // Times and components follow each other as whole volumes.
    double volumes = 1;
    for (int axis = 4; axis <= 7; ++axis) volumes *= static_cast<double>(points(axis));
    if (volumes * static_cast<double>(stride) > static_cast<double>(data.size()))
        throw InputError("it is cut short");
    Parts parts;
    for (std::size_t i = 0; i < static_cast<std::size_t>(volumes); ++i) {
        parts.push_back({volumes > 1 ? fmt::format("volume {}", i + 1) : "", [=] {
                             Raster raster = filled(empty, data.substr(i * stride), type);
                             if (image->scl_slope == 0) return raster;
                             for (double& value : raster.values)
                                 value = image->scl_slope * value + image->scl_inter;
                             return raster;
                         }});
    }
    return parts;
}

}  // namespace spinodal
#else
spinodal::Parts spinodal::nifti_parts(std::string_view /*bytes*/) {
    throw InputError("this program was built without libnifti, which reads NIfTI");
}
#endif
