#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "engine/support/system/os.hpp"

namespace spinodal::os {

std::FILE* open(const std::filesystem::path& path, const std::string& mode) {
    if (mode != shared_mode) return std::fopen(path.c_str(), (mode + 'e').c_str());
    // Without O_DSYNC, Linux's NFS client widens a write to whole pages, over the bytes of other machines.
    const int file = ::open(path.c_str(), O_WRONLY | O_DSYNC | O_CLOEXEC);
    return file < 0 ? nullptr : fdopen(file, "wb");
}

bool seek(std::FILE* file, std::uint64_t place) {
    return fseeko(file, static_cast<off_t>(place), SEEK_SET) == 0;
}

bool sync(std::FILE* file) {
    return fsync(fileno(file)) == 0 || errno == EINVAL;
}

#ifdef __linux__
void start_sync(std::FILE* file) {
    sync_file_range(fileno(file), 0, 0, SYNC_FILE_RANGE_WRITE);
}
#else
void start_sync(std::FILE* /*file*/) {}
#endif

bool lock(std::FILE* file, bool wait) {
    return flock(fileno(file), wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

/// Ignoring the signal would not last, since OpenCL compilers install a handler of their own.
void survive_file_limit() {
    sigset_t file_too_large;
    sigemptyset(&file_too_large);
    sigaddset(&file_too_large, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &file_too_large, nullptr);
}

}  // namespace spinodal::os
