#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace spinodal {

/// The text in front of a checkpoint, in HDF5's user block: the length and the CRC-32 of all that follows.
class Seal {
public:
    static constexpr std::size_t size = 512;

    /// Takes in the next bytes after the seal.
    void add(std::string_view bytes);
    /// Its `size` bytes.
    std::string text() const;

    static bool opens(std::string_view start);
    /// Reads a file to its end, through a call that gives its next so many bytes. Throws an InputError unless
    /// it matches its seal.
    static void verify(const std::function<std::string(std::size_t)>& read);

private:
    std::uint64_t length_ = 0;
    unsigned long checksum_ = 0;
};

}  // namespace spinodal
