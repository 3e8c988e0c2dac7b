#include "engine/hdf5/library.hpp"

#include "engine/error.hpp"
#include "engine/system/os.hpp"

namespace spinodal {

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
