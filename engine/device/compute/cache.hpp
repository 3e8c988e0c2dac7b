#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace spinodal {

/// What one device has worked out before, in files that several processes may share. Nothing here fails: an
/// entry that is damaged counts as missing, and one that cannot be written is dropped.
class Cache {
public:
    /// `owner` names the device and its driver.
    Cache(std::filesystem::path folder, std::string owner, std::uintmax_t most_bytes = 256 << 20)
        : folder_(std::move(folder)), owner_(std::move(owner)), most_bytes_(most_bytes) {}

    /// ~/.cache/spinodal, or as XDG_CACHE_HOME says.
    static std::filesystem::path usual_folder();

    /// It may still be damaged.
    bool has(const std::string& key) const;
    std::optional<std::string> read(const std::string& key) const;
    /// Makes room by removing what was used longest ago.
    void write(const std::string& key, const std::string& value) const;

    /// The entry, which `make` supplies where there is none. Whoever asks meanwhile waits, and gets the same.
    std::string read_or_make(const std::string& key, const std::function<std::string()>& make) const;

private:
    std::filesystem::path path_of(const std::string& key) const;

    std::filesystem::path folder_;
    std::string owner_;
    std::uintmax_t most_bytes_;
};

}  // namespace spinodal
