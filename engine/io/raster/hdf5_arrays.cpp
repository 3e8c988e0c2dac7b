// The datasets of any HDF5 file, and the fields of a checkpoint. DREAM.3D calls its map of grains FeatureIds.

#include "engine/io/hdf5/library.hpp"
#include "engine/io/hdf5/seal.hpp"
#include "engine/io/raster/decoders.hpp"

namespace spinodal {
namespace {

Raster read_dataset(std::string_view bytes, const std::string& name) {
    Raster raster;
    with_hdf5_image(bytes, [&](const H5::H5File& file) {
        const H5::DataSet set = file.openDataSet(name);
        std::vector<hsize_t> shape(set.getSpace().getSimpleExtentNdims());
        set.getSpace().getSimpleExtentDims(shape.data());
        raster = shaped({shape.begin(), shape.end()});
        const H5::DSetCreatPropList layout = set.getCreatePlist();
        if (set.getStorageSize() == 0 || layout.getExternalCount() > 0 || layout.getLayout() == H5D_VIRTUAL)
            throw InputError("the values of " + name + " are not in this file");
        raster.values.resize(raster.count());
        set.read(raster.values.data(), H5::PredType::NATIVE_DOUBLE);
    });
    return raster;
}

}  // namespace

Parts hdf5_parts(std::string_view bytes) {
    if (Seal::opens(bytes)) {
        Seal::verify(bytes.size(), [&](std::uint64_t place, std::size_t most) {
            return std::string(bytes.substr(place, most));
        });
    }
    Parts parts;
    with_hdf5_image(bytes, [&](const H5::H5File& file) {
        const std::string group = file.attrExists("spinodal_format") ? "fields/" : "";
        for_each_dataset(file, [&](const std::string& name, const H5::DataSet& set) {
            const H5T_class_t kind = set.getTypeClass();
            if (name.starts_with(group) && (kind == H5T_FLOAT || kind == H5T_INTEGER || kind == H5T_ENUM) &&
                set.getSpace().getSimpleExtentNpoints() > 1)
                parts.push_back({name.substr(group.size()), [=] { return read_dataset(bytes, name); },
                                 name.ends_with("/FeatureIds")});
        });
    });
    return parts;
}

}  // namespace spinodal
