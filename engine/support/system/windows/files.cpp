#include <io.h>
#include <windows.h>

#include "engine/support/system/os.hpp"

namespace spinodal::os {

std::FILE* open(const std::filesystem::path& path, const std::string& mode) {
    const std::wstring letters = mode == shared_mode ? L"r+b" : std::wstring(mode.begin(), mode.end());
    return _wfopen(path.c_str(), (letters + L'N').c_str());
}

bool seek(std::FILE* file, std::uint64_t place) {
    return _fseeki64(file, static_cast<std::int64_t>(place), SEEK_SET) == 0;
}

bool sync(std::FILE* file) {
    return _commit(_fileno(file)) == 0;
}

void start_sync(std::FILE* /*file*/) {}

bool lock(std::FILE* file, bool wait) {
    OVERLAPPED first_byte{};
    return LockFileEx(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file))),
                      LOCKFILE_EXCLUSIVE_LOCK | (wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY), 0, 1, 0,
                      &first_byte) != 0 ||
           GetLastError() != ERROR_LOCK_VIOLATION;
}

/// Windows has no such limit.
void survive_file_limit() {}

}  // namespace spinodal::os
