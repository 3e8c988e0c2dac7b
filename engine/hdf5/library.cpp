#include "engine/hdf5/library.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "engine/error.hpp"

namespace spinodal {

std::unique_lock<std::mutex> lock_hdf5() {
    static std::mutex mutex;
    std::unique_lock lock(mutex);
    H5::Exception::dontPrint();
    return lock;
}

void read_untrusted(std::uintmax_t bytes, const std::function<void()>& read) {
    if (const pid_t child = fork(); child == 0) {
        // Seconds of processor time, which a busy machine does not use up.
        const rlimit time{10 + bytes / 500'000, 10 + bytes / 500'000};
        const rlimit no_core{0, 0};
        setrlimit(RLIMIT_CPU, &time);
        setrlimit(RLIMIT_CORE, &no_core);
        for (const int fault : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE}) std::signal(fault, SIG_DFL);
        close(STDERR_FILENO);
        try {
            read();
        } catch (...) {
            _exit(0);  // The parent meets the same error, and reports it.
        }
        _exit(0);
    } else if (child > 0) {
        int status = 0;
        while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
        if (status != 0) throw InputError("it is damaged");
    }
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
