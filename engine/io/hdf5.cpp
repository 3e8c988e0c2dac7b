#include "engine/io/hdf5.hpp"

#include <H5Cpp.h>
#include <fmt/core.h>

#include <QIODevice>
#include <fstream>
#include <mutex>

#include "engine/error.hpp"
#include "engine/io/files.hpp"

namespace spinodal {
namespace {

/// The library is not thread-safe, and prints its errors.
std::unique_lock<std::mutex> use_library() {
    static std::mutex mutex;
    std::unique_lock lock(mutex);
    H5::Exception::dontPrint();
    return lock;
}

H5::StrType text_type() {
    H5::StrType type(H5::PredType::C_S1, H5T_VARIABLE);
    type.setCset(H5T_CSET_UTF8);
    return type;
}

const H5::PredType& type_of(std::size_t width) {
    return width == 1               ? H5::PredType::NATIVE_UINT8
           : width == sizeof(float) ? H5::PredType::NATIVE_FLOAT
                                    : H5::PredType::NATIVE_DOUBLE;
}

void fill(const H5::H5File& file, const Hdf5Tree& tree) {
    const H5::LinkCreatPropList with_groups;
    with_groups.setCreateIntermediateGroup(true);
    with_groups.setCharEncoding(H5T_CSET_UTF8);
    const auto create = [&](const std::string& name, const H5::DataType& type, const H5::DataSpace& space) {
        return file.createDataSet(name, type, space, H5::DSetCreatPropList::DEFAULT,
                                  H5::DSetAccPropList::DEFAULT, with_groups);
    };
    for (const auto& [name, value] : tree.attributes) {
        const H5::PredType& type =
            std::holds_alternative<double>(value) ? H5::PredType::NATIVE_DOUBLE : H5::PredType::NATIVE_INT64;
        file.createAttribute(name, type, {})
            .write(type, std::visit([](const auto& number) -> const void* { return &number; }, value));
    }
    for (const auto& [name, text] : tree.texts) create(name, text_type(), {}).write(text, text_type());
    for (const auto& [name, data] : tree.datasets) {
        const std::vector<hsize_t> shape(data.shape.begin(), data.shape.end());
        const H5::DataSet set =
            create(name, type_of(data.width), H5::DataSpace(static_cast<int>(shape.size()), shape.data()));
        if (!data.bytes.empty()) set.write(data.bytes.data(), type_of(data.width));
    }
}

template <typename Values>
Values read_values(const H5::DataSet& set) {
    const auto count = static_cast<std::size_t>(set.getSpace().getSimpleExtentNpoints());
    if (count > 0 && set.getStorageSize() == 0) throw H5::DataSetIException();
    Values values(count, 0);
    if (count > 0) set.read(values.data(), type_of(sizeof(values[0])));
    return values;
}

void gather(const H5::Group& group, const std::string& prefix, int depth, Hdf5Contents& contents) {
    for (hsize_t i = 0; i < group.getNumObjs() && depth < 8; ++i) {
        const std::string name = group.getObjnameByIdx(i);
        if (group.childObjType(name) == H5O_TYPE_GROUP)
            gather(group.openGroup(name), prefix + name + '/', depth + 1, contents);
        if (group.childObjType(name) != H5O_TYPE_DATASET) continue;
        const H5::DataSet set = group.openDataSet(name);
        if (set.getTypeClass() == H5T_STRING) {
            set.read(contents.texts[prefix + name], set.getStrType());
        } else if (const std::size_t width = set.getDataType().getSize(); width == 1) {
            contents.texts[prefix + name] = read_values<std::string>(set);
        } else if (width == sizeof(float)) {
            contents.numbers[prefix + name] = read_values<std::vector<float>>(set);
        } else {
            contents.numbers[prefix + name] = read_values<std::vector<double>>(set);
        }
    }
}

}  // namespace

/// The file is made in memory, since the library crashes after a write to a disk has failed.
void write_hdf5(const std::filesystem::path& path, const Hdf5Tree& tree) {
    const auto lock = use_library();
    try {
        const H5::FileAccPropList in_memory;
        in_memory.setCore(1 << 20, false);
        const H5::H5File file((path / "unused").string(), H5F_ACC_TRUNC, H5::FileCreatPropList::DEFAULT,
                              in_memory);
        fill(file, tree);
        file.flush(H5F_SCOPE_LOCAL);
        void* image = nullptr;
        file.getVFDHandle(&image);
        write_file(path, [&](QIODevice& device) {
            device.write(*static_cast<const char**>(image), H5Fget_file_image(file.getId(), nullptr, 0));
        });
    } catch (const H5::Exception& error) {
        throw std::runtime_error(fmt::format("Cannot write {}: {}. There may be too little memory.",
                                             path.string(), error.getDetailMsg()));
    }
}

Hdf5Contents read_hdf5(const std::filesystem::path& path) {
    const auto lock = use_library();
    try {
        H5::FileAccPropList access;
        H5Pset_file_locking(access.getId(), false, true);
        const H5::H5File file(path.string(), H5F_ACC_RDONLY, H5::FileCreatPropList::DEFAULT, access);
        Hdf5Contents contents;
        for (int i = 0; i < file.getNumAttrs(); ++i) {
            const H5::Attribute attribute = file.openAttribute(i);
            if (attribute.getTypeClass() <= H5T_FLOAT && attribute.getSpace().getSimpleExtentNpoints() == 1)
                attribute.read(H5::PredType::NATIVE_DOUBLE, &contents.attributes[attribute.getName()]);
        }
        gather(file, {}, 0, contents);
        return contents;
    } catch (const H5::Exception&) {
        throw InputError(
            fmt::format("Cannot read {}: it is cut short, damaged, or no HDF5 file.", path.string()));
    }
}

bool is_hdf5(const std::filesystem::path& path) {
    std::string start(4, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == "\x89HDF";
}

}  // namespace spinodal
