#include "engine/support/system/folder_lock.hpp"

namespace spinodal {

FolderLock::FolderLock(const std::filesystem::path& folder, Mode mode) {
    make_folder(folder);
    if (!file_.emplace(folder / file_name, "a+b").lock(mode == Mode::wait))
        throw FolderInUse(folder.string() + " is in use by another run. Wait for that to end, or stop it.");
}

}  // namespace spinodal
