#pragma once

#include "engine/support/system/file.hpp"

namespace spinodal {

/// The text in front of a checkpoint, in HDF5's user block: the length and the CRC-32 of all that follows.
class Seal {
public:
    static constexpr std::size_t size = 512;

    /// For a file of so many bytes, with the seal.
    explicit Seal(std::uint64_t file_size) : end_(file_size) {}

    /// Takes in the bytes after the seal, in any order and on any rank.
    void add(const Piece& piece);
    /// Its `size` bytes.
    std::string text(const Communicator& communicator) const;

    static bool opens(std::string_view start);
    /// Throws an InputError unless a file matches its seal. Each rank reads a part, through a call that gives
    /// up to so many bytes from a place on. Several threads call that at once.
    static void verify(std::uint64_t file_size,
                       const std::function<std::string(std::uint64_t, std::size_t)>& read,
                       const Communicator& communicator = {});

private:
    unsigned long share_of(const Piece& piece) const;

    std::uint64_t end_;
    unsigned long checksum_ = 0;
};

}  // namespace spinodal
