#pragma once

#include <functional>
#include <map>

#include "engine/io/hdf5/library.hpp"
#include "engine/support/system/file.hpp"

namespace spinodal {

/// An HDF5 file in memory, but without the values of its datasets, which stay where the caller has them.
///
/// The library itself never writes to a disk, since it crashes after such a write has failed. Its own driver
/// for memory would hold a second copy of every array.
class Skeleton {
public:
    /// Takes the library's lock, and lets `fill` make the contents. It has a user block of that size.
    Skeleton(std::size_t user_block, const std::function<void(const H5::H5File&, Skeleton&)>& fill);

    /// For `fill`: the properties of a dataset whose values are left out, and the place of those in the file.
    const H5::DSetCreatPropList& gap_layout() const { return *layout_; }
    std::uint64_t leave_gap(const H5::DataSet& dataset);

    /// All other bytes after the user block. They point into the skeleton.
    std::vector<Piece> pieces() const;
    std::uint64_t file_size() const { return end_; }

private:
    struct Driver;
    static constexpr std::size_t page_size = 4096;

    std::size_t start_;
    std::size_t end_ = 0;
    const H5::DSetCreatPropList* layout_ = nullptr;
    std::map<std::size_t, std::string> pages_;  ///< By number. One that is missing holds zeros.
    std::map<std::size_t, std::size_t> gaps_;   ///< Their sizes, by place in the file.
};

}  // namespace spinodal
