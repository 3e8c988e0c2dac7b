#include "engine/io/results/hdf5.hpp"

#include <fmt/format.h>

#include "engine/io/hdf5/seal.hpp"
#include "engine/io/hdf5/skeleton.hpp"
#include "engine/support/error.hpp"
#include "engine/support/system/file.hpp"
#include "engine/support/system/parallel.hpp"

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

/// Returns the place of each dataset in the file.
std::map<std::string, std::uint64_t> fill(const H5::H5File& file, Skeleton& skeleton, const Hdf5Tree& tree) {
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
    std::map<std::string, std::uint64_t> places;
    for (const auto& [name, data] : tree.datasets) {
        const std::vector<hsize_t> shape(data.shape.begin(), data.shape.end());
        const H5::DataSet set =
            create(name, type_of(data.width), H5::DataSpace(static_cast<int>(shape.size()), shape.data()),
                   skeleton.gap_layout());
        places[name] = skeleton.leave_gap(set);
    }
    return places;
}

template <typename Values>
Values read_values(const H5::DataSet& set, const H5::DataSpace& chosen, std::uintmax_t file_size) {
    const auto count = static_cast<hsize_t>(chosen.getSelectNpoints());
    // A user may have compressed it, but hardly a thousandfold.
    if (count > 0 && (set.getStorageSize() == 0 || count / 1000 > file_size)) throw H5::DataSetIException();
    auto values = zeros<Values>(count);
    if (count > 0) set.read(values.data(), type_of(sizeof(values[0])), H5::DataSpace(1, &count), chosen);
    return values;
}

void take(const std::string& name, const H5::DataSet& set, const H5::DataSpace& chosen,
          std::uintmax_t file_size, Hdf5Contents& contents) {
    if (set.getTypeClass() == H5T_STRING) {
        if (!set.getStrType().isVariableStr() || set.getSpace().getSimpleExtentNpoints() != 1) return;
        char* text = nullptr;
        set.read(static_cast<void*>(&text), set.getStrType());
        contents.texts[name] = text != nullptr ? text : "";
        H5free_memory(text);
    } else if (const std::size_t width = set.getDataType().getSize(); width == 1) {
        contents.texts[name] = read_values<std::string>(set, chosen, file_size);
    } else if (width == sizeof(float)) {
        contents.numbers[name] = read_values<std::vector<float>>(set, chosen, file_size);
    } else {
        contents.numbers[name] = read_values<std::vector<double>>(set, chosen, file_size);
    }
}

H5::DataSpace selection(const H5::DataSet& set, const Stripes& stripes) {
    const H5::DataSpace space = set.getSpace();
    std::vector<hsize_t> block(space.getSimpleExtentNdims());
    space.getSimpleExtentDims(block.data());
    if (block.empty() || stripes.period == 0 || block[0] % stripes.period != 0) throw H5::DataSetIException();
    std::vector<hsize_t> start(block.size());
    std::vector<hsize_t> stride(block.size(), 1);
    std::vector<hsize_t> count(block.size(), 1);
    stride[0] = stripes.period;
    count[0] = block[0] / stripes.period;
    space.selectNone();
    for (const Stretch& stretch : stripes.stretches) {
        start[0] = stretch.first;
        block[0] = stretch.count;
        if (stretch.count > 0)
            space.selectHyperslab(H5S_SELECT_OR, count.data(), start.data(), stride.data(), block.data());
    }
    return space;
}

void with_file(const std::filesystem::path& path, const std::function<void(const H5::H5File&)>& use) {
    const auto lock = lock_hdf5();
    const auto read = [&] {
        const H5::FileAccPropList access;
        H5Pset_file_locking(access.getId(), false, true);
        use(H5::H5File(path.string(), H5F_ACC_RDONLY, H5::FileCreatPropList::DEFAULT, access));
    };
    with_input_errors("it is cut short, damaged, or no HDF5 file",
                      [&] { is_sealed(path) ? read() : read_untrusted(file_size(path), read); });
}

}  // namespace

void write_hdf5(const std::filesystem::path& path, const Hdf5Tree& tree, const Communicator& communicator) {
    std::optional<Skeleton> skeleton;
    std::map<std::string, std::uint64_t> places;
    try {
        if (communicator.leads())
            skeleton.emplace(Seal::size,
                             [&](const H5::H5File& file, Skeleton& own) { places = fill(file, own, tree); });
    } catch (const H5::Exception& error) {
        throw std::runtime_error(fmt::format("Cannot write {}: {}. There may be too little memory.",
                                             path.string(), error.getDetailMsg()));
    }
    const auto leaders = [&](std::uint64_t own) {
        return static_cast<std::uint64_t>(communicator.gathered({static_cast<double>(own)}).front());
    };
    std::vector<Piece> pieces = skeleton ? skeleton->pieces() : std::vector<Piece>();
    for (const auto& [name, data] : tree.datasets) {
        if (!data.is_shared && !communicator.leads()) continue;
        const std::uint64_t start = data.is_shared ? leaders(places[name]) : places[name];
        for (const Piece& piece : data.pieces) {
            if (!piece.bytes.empty()) pieces.push_back({start + piece.place, piece.bytes});
        }
    }
    Seal seal(leaders(skeleton ? skeleton->file_size() : 0));
    for (const Piece& piece : pieces) seal.add(piece);
    const std::string text = seal.text(communicator);
    if (communicator.leads()) pieces.push_back({0, std::as_bytes(std::span(text))});
    write_pieces(path, std::move(pieces), communicator);
}

Hdf5Contents read_hdf5(const std::filesystem::path& path,
                       const std::function<bool(const std::string&)>& wanted,
                       const Communicator& communicator) {
    InputFile bytes(path);
    const bool sealed = is_sealed(path);
    if (sealed)
        Seal::verify(
            bytes.size(),
            [&](std::uint64_t place, std::size_t most) { return InputFile(path).read_at(place, most); },
            communicator);

    Hdf5Contents contents;
    with_file(path, [&](const H5::H5File& file) {
        contents.has_unsealed_block = !sealed && file.getCreatePlist().getUserblock() > 0;
        for (int i = 0; i < file.getNumAttrs(); ++i) {
            const H5::Attribute attribute = file.openAttribute(i);
            if (attribute.getTypeClass() <= H5T_FLOAT && attribute.getSpace().getSimpleExtentNpoints() == 1)
                attribute.read(H5::PredType::NATIVE_DOUBLE, &contents.attributes[attribute.getName()]);
        }
        if (!wanted) return;
        for_each_dataset(file, [&](const std::string& name, const H5::DataSet& set) {
            if (wanted(name)) return take(name, set, set.getSpace(), bytes.size(), contents);
            contents.counts[name] = set.getSpace().getSimpleExtentNpoints();
        });
    });
    return contents;
}

void read_stripes(const std::filesystem::path& path,
                  const std::function<Stripes(const std::string&)>& stripes, Hdf5Contents& contents) {
    with_file(path, [&](const H5::H5File& file) {
        for_each_dataset(file, [&](const std::string& name, const H5::DataSet& set) {
            if (const Stripes own = stripes(name); !own.stretches.empty())
                take(name, set, selection(set, own), file_size(path), contents);
        });
    });
}

bool is_sealed(const std::filesystem::path& path) {
    return Seal::opens(start_of(path));
}

bool is_hdf5(const std::filesystem::path& path) {
    return is_sealed(path) || has_hdf5_signature(start_of(path));
}

}  // namespace spinodal
