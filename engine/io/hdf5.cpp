#include "engine/io/hdf5.hpp"

#include <fmt/format.h>

#include "engine/error.hpp"
#include "engine/hdf5/seal.hpp"
#include "engine/hdf5/skeleton.hpp"
#include "engine/system/file.hpp"

namespace spinodal {
namespace {

std::string start_of(const std::filesystem::path& path) {
    try {
        return is_regular_file(path) ? InputFile(path).read(1 << 13) : "";
    } catch (const std::runtime_error&) {
        return {};
    }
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

void fill(const H5::H5File& file, Skeleton& skeleton, const Hdf5Tree& tree) {
    const H5::LinkCreatPropList with_groups;
    with_groups.setCreateIntermediateGroup(true);
    with_groups.setCharEncoding(H5T_CSET_UTF8);
    const auto create = [&](const std::string& name, const H5::DataType& type, const H5::DataSpace& space,
                            const H5::DSetCreatPropList& layout) {
        return file.createDataSet(name, type, space, layout, H5::DSetAccPropList::DEFAULT, with_groups);
    };
    for (const auto& [name, value] : tree.attributes) {
        const H5::PredType& type =
            std::holds_alternative<double>(value) ? H5::PredType::NATIVE_DOUBLE : H5::PredType::NATIVE_INT64;
        file.createAttribute(name, type, {})
            .write(type, std::visit([](const auto& number) -> const void* { return &number; }, value));
    }
    for (const auto& [name, text] : tree.texts)
        create(name, text_type(), {}, H5::DSetCreatPropList::DEFAULT).write(text, text_type());
    for (const auto& [name, data] : tree.datasets) {
        const std::vector<hsize_t> shape(data.shape.begin(), data.shape.end());
        const H5::DataSet set =
            create(name, type_of(data.width), H5::DataSpace(static_cast<int>(shape.size()), shape.data()),
                   skeleton.lent_layout());
        skeleton.lend(set, {reinterpret_cast<const char*>(data.bytes.data()), data.bytes.size()});
    }
}

template <typename Values>
Values read_values(const H5::DataSet& set, std::uintmax_t file_size) {
    const auto count = static_cast<std::size_t>(set.getSpace().getSimpleExtentNpoints());
    // A user may have compressed it, but hardly a thousandfold.
    if (count > 0 && (set.getStorageSize() == 0 || count / 1000 > file_size)) throw H5::DataSetIException();
    Values values(count, 0);
    if (count > 0) set.read(values.data(), type_of(sizeof(values[0])));
    return values;
}

void take(const std::string& name, const H5::DataSet& set, std::uintmax_t file_size, Hdf5Contents& contents) {
    if (set.getTypeClass() == H5T_STRING) {
        if (!set.getStrType().isVariableStr() || set.getSpace().getSimpleExtentNpoints() != 1) return;
        char* text = nullptr;
        set.read(static_cast<void*>(&text), set.getStrType());
        contents.texts[name] = text != nullptr ? text : "";
        H5free_memory(text);
    } else if (const std::size_t width = set.getDataType().getSize(); width == 1) {
        contents.texts[name] = read_values<std::string>(set, file_size);
    } else if (width == sizeof(float)) {
        contents.numbers[name] = read_values<std::vector<float>>(set, file_size);
    } else {
        contents.numbers[name] = read_values<std::vector<double>>(set, file_size);
    }
}

}  // namespace

void write_hdf5(const std::filesystem::path& path, const Hdf5Tree& tree) {
    try {
        const Skeleton skeleton(Seal::size,
                                [&](const H5::H5File& file, Skeleton& own) { fill(file, own, tree); });
        Seal seal;
        skeleton.stream([&](std::string_view bytes) { seal.add(bytes); });
        write_file(path, [&](OutputFile& file) {
            file.write(seal.text());
            skeleton.stream([&](std::string_view bytes) { file.write(bytes); });
        });
    } catch (const H5::Exception& error) {
        throw std::runtime_error(fmt::format("Cannot write {}: {}. There may be too little memory.",
                                             path.string(), error.getDetailMsg()));
    }
}

Hdf5Contents read_hdf5(const std::filesystem::path& path, bool only_attributes) {
    InputFile bytes(path);
    const std::uintmax_t size = bytes.size();
    const bool sealed = is_sealed(path);
    if (sealed) Seal::verify([&](std::size_t most) { return bytes.read(most); });

    Hdf5Contents contents;
    const auto lock = lock_hdf5();
    const auto read = [&] {
        const H5::FileAccPropList access;
        H5Pset_file_locking(access.getId(), false, true);
        const H5::H5File file(path.string(), H5F_ACC_RDONLY, H5::FileCreatPropList::DEFAULT, access);
        contents.has_unsealed_block = !sealed && file.getCreatePlist().getUserblock() > 0;
        for (int i = 0; i < file.getNumAttrs(); ++i) {
            const H5::Attribute attribute = file.openAttribute(i);
            if (attribute.getTypeClass() <= H5T_FLOAT && attribute.getSpace().getSimpleExtentNpoints() == 1)
                attribute.read(H5::PredType::NATIVE_DOUBLE, &contents.attributes[attribute.getName()]);
        }
        if (only_attributes) return;
        for_each_dataset(
            file, [&](const std::string& name, const H5::DataSet& set) { take(name, set, size, contents); });
    };
    try {
        sealed ? read() : read_untrusted(size, read);
    } catch (const H5::Exception&) {
        throw InputError("it is cut short, damaged, or no HDF5 file");
    }
    return contents;
}

bool is_sealed(const std::filesystem::path& path) {
    return Seal::opens(start_of(path));
}

bool is_hdf5(const std::filesystem::path& path) {
    return is_sealed(path) || has_hdf5_signature(start_of(path));
}

}  // namespace spinodal
