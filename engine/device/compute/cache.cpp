#include "engine/device/compute/cache.hpp"

#include <algorithm>
#include <thread>
#include <vector>

#include "engine/support/system/environment.hpp"
#include "engine/support/system/file.hpp"
#include "engine/support/text/digest.hpp"

namespace spinodal {
namespace {

namespace fs = std::filesystem;

/// A file is the digest of its value, and then the value.
constexpr std::size_t digest_size = 64;

void trim(const fs::path& folder, std::uintmax_t most_bytes) {
    std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().extension() == ".entry" || is_draft(entry))
            files.emplace_back(entry.last_write_time(), entry.file_size(), entry);
    }
    std::ranges::sort(files, std::greater());
    for (std::uintmax_t held = 0; const auto& [time, size, path] : files) {
        held += size;
        if (held > most_bytes) remove(path);
    }
}

/// Gives up after two minutes, since its holder may have been suspended.
std::optional<OutputFile> locked(const fs::path& path) {
    try {
        make_folder(path.parent_path());
        OutputFile file(path, "a+b");
        for (int round = 0; round < 2400 && !file.lock(false); ++round)
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        return file;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

}  // namespace

fs::path Cache::usual_folder() {
    const fs::path chosen = environment_variable("XDG_CACHE_HOME");
    return (chosen.is_absolute() ? chosen : fs::path(home_folder() + "/.cache")) / "spinodal";
}

bool Cache::has(const std::string& key) const {
    std::error_code is_hidden;
    return exists(path_of(key), is_hidden);
}

std::optional<std::string> Cache::read(const std::string& key) const {
    try {
        InputFile file(path_of(key));
        const std::string promised = file.read(digest_size);
        std::string value = file.read(file.size());
        if (digest_of(key + value) != promised) return std::nullopt;
        std::error_code is_read_only;
        last_write_time(path_of(key), fs::file_time_type::clock::now(), is_read_only);
        return value;
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
}

void Cache::write(const std::string& key, const std::string& value) const {
    try {
        make_folder(folder_);
        write_text(path_of(key), digest_of(key + value) + value);
        trim(folder_, most_bytes_);
    } catch (const std::runtime_error&) {
        return;
    }
}

std::string Cache::read_or_make(const std::string& key, const std::function<std::string()>& make) const {
    if (const auto known = read(key)) return *known;
    const fs::path lock_path = path_of(key).replace_extension("lock");
    const std::optional<OutputFile> lock = locked(lock_path);
    std::optional<std::string> value = read(key);
    if (!value) write(key, value.emplace(make()));
    std::error_code is_gone;
    remove(lock_path, is_gone);
    return *value;
}

fs::path Cache::path_of(const std::string& key) const {
    return folder_ / (digest_of(owner_ + '\n' + key) + ".entry");
}

}  // namespace spinodal
