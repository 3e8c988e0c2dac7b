#include "engine/io/folder_lock.hpp"

#include <sys/file.h>

#include "engine/io/files.hpp"

namespace spinodal {

FolderLock::FolderLock(const std::filesystem::path& folder, Mode mode) : file_(folder / ".lock") {
    make_folder(folder);
    if (!file_.open(QIODevice::ReadWrite)) throw_write_error(file_);
    if (flock(file_.handle(), mode == Mode::wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        throw FolderInUse(folder.string() + " is in use by another run. Wait for that to end, or stop it.");
}

}  // namespace spinodal
