#include "engine/io/hdf5.hpp"

#include <H5Cpp.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <mutex>

#include "engine/error.hpp"

namespace spinodal {
namespace {

/// The library is not thread-safe, prints its errors, and may crash at exit after a write has failed.
std::unique_lock<std::mutex> use_library() {
    static std::mutex mutex;
    std::unique_lock lock(mutex);
    H5dont_atexit();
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

/// HDF5 crashes on closing again what it once failed to close, as its C++ classes would on a full disk. So
/// datasets hold nothing back until they close, and the file gets a single try.
bool write_draft(const std::filesystem::path& path, const Hdf5Tree& tree) {
    const H5::FileAccPropList access;
    access.setSieveBufSize(0);
    H5Pset_file_locking(access.getId(), false, true);  // Many cluster file systems have none.
    const hid_t file = H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access.getId());
    if (file < 0) return false;
    bool filled = true;
    try {
        fill(H5::H5File(file), tree);
    } catch (const H5::Exception&) {
        filled = false;
    }
    return H5Fclose(file) >= 0 && filled;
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

void write_hdf5(const std::filesystem::path& path, const Hdf5Tree& tree) {
    const std::filesystem::path draft = path.string() + ".part";
    const auto lock = use_library();
    const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    const bool written = descriptor >= 0 && write_draft(draft, tree) && fsync(descriptor) == 0 &&
                         rename(draft.c_str(), path.c_str()) == 0;
    const int cause = errno;
    close(descriptor);
    if (written) return;
    unlink(draft.c_str());
    throw std::runtime_error(
        fmt::format("Cannot write {}: {}. Choose a folder that you may write to and that has room.",
                    path.string(), std::strerror(cause)));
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
