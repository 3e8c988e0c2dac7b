#pragma once

#include <cstdint>
#include <string>
#include <string_view>

class QIODevice;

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
    /// Reads the file from its start to its end. Throws an InputError unless it matches its seal.
    static void verify(QIODevice& file);

private:
    std::uint64_t length_ = 0;
    unsigned long checksum_ = 0;
};

}  // namespace spinodal
