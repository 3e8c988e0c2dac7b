#include "engine/io/hdf5/library.hpp"

#include <fmt/format.h>

#include "engine/io/hdf5/seal.hpp"
#include "engine/support/error.hpp"
#include "engine/support/system/os.hpp"
#include "engine/support/text/pattern.hpp"

namespace spinodal {
namespace {

/// Sets the bool at `found` where the library has met a record whose version it does not know. It is called
/// for each failure, since the errors are gone by the time that an exception is caught.
herr_t note_unknown_version(hid_t errors, void* found) {
    const auto note = [](unsigned, const H5E_error2_t* error, void* flag) -> herr_t {
        static const Pattern version("(?i)bad .*version");
        if (error->desc != nullptr && version.is_in(error->desc)) *static_cast<bool*>(flag) = true;
        return 0;
    };
    return H5Ewalk2(errors, H5E_WALK_UPWARD, note, found);
}

}  // namespace

std::unique_lock<std::mutex> lock_hdf5() {
    static std::mutex mutex;
    std::unique_lock lock(mutex);
    H5::Exception::dontPrint();
    return lock;
}

void read_untrusted(std::uintmax_t bytes, const std::function<void()>& read) {
    // Seconds of processor time, which a busy machine does not use up.
    if (!os::survives_trial(read, 10 + bytes / 500'000)) throw InputError("it is damaged");
    read();
}

void with_hdf5_image(std::string_view bytes, const std::function<void(const H5::H5File&)>& use) {
    const auto lock = lock_hdf5();
    const auto read = [&] {
        const H5::FileAccPropList access;
        access.setCore(1 << 20, false);
        H5Pset_file_image(access.getId(), const_cast<char*>(bytes.data()), bytes.size());
        // The library wants a name that no file has.
        use(H5::H5File("/dev/null/image", H5F_ACC_RDONLY, H5::FileCreatPropList::DEFAULT, access));
    };
    with_input_errors("it is damaged or cut short, or compressed by another filter than gzip or szip",
                      [&] { Seal::opens(bytes) ? read() : read_untrusted(bytes.size(), read); });
}

void with_input_errors(const char* damage, const std::function<void()>& read) {
    bool is_newer = false;
    H5Eset_auto2(H5E_DEFAULT, note_unknown_version, &is_newer);
    const std::shared_ptr<void> at_the_end(nullptr,
                                           [](void*) { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); });
    try {
        read();
    } catch (const H5::Exception&) {
        if (!is_newer) throw InputError(damage);
        throw InputError(
            fmt::format("it states a newer format than this build's HDF5 {}.{} can read. Save it for older "
                        "versions, as h5py does without libver=\"latest\"",
                        H5_VERS_MAJOR, H5_VERS_MINOR));
    }
}

void for_each_dataset(const H5::H5File& file,
                      const std::function<void(const std::string&, const H5::DataSet&)>& visit) {
    std::vector<std::string> names;
    const auto note = [](hid_t, const char* name, const H5L_info_t* link, void* list) -> herr_t {
        if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(list)->emplace_back(name);
        return 0;
    };
    if (H5Lvisit(file.getId(), H5_INDEX_NAME, H5_ITER_INC, note, &names) < 0) throw H5::FileIException();
    for (const std::string& name : names) {
        if (file.childObjType(name) == H5O_TYPE_DATASET) visit(name, file.openDataSet(name));
    }
}

bool has_hdf5_signature(std::string_view start) {
    for (std::size_t at = 0; at < start.size(); at = std::max<std::size_t>(512, 2 * at)) {
        if (start.substr(at).starts_with("\x89HDF\r\n\x1a\n")) return true;
    }
    return false;
}

}  // namespace spinodal
