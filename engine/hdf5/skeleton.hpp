#pragma once

#include <functional>
#include <map>

#include "engine/hdf5/library.hpp"

namespace spinodal {

/// An HDF5 file in memory, but without the values of its datasets, which stay where the caller has them.
///
/// The library itself never writes to a disk, since it crashes after such a write has failed. Its own driver
/// for memory would hold a second copy of every array.
class Skeleton {
public:
    /// Takes the library's lock, and lets `fill` make the contents. It has a user block of that size.
    Skeleton(std::size_t user_block, const std::function<void(const H5::H5File&, Skeleton&)>& fill);

    /// For `fill`: the properties of a dataset whose values are lent, and the loan itself.
    const H5::DSetCreatPropList& lent_layout() const { return *layout_; }
    void lend(const H5::DataSet& dataset, std::string_view bytes);

    /// Hands over all bytes after the user block, in order.
    void stream(const std::function<void(std::string_view)>& take) const;

private:
    struct Driver;
    static constexpr std::size_t page_size = 4096;

    std::size_t start_;
    std::size_t end_ = 0;
    const H5::DSetCreatPropList* layout_ = nullptr;
    std::map<std::size_t, std::string> pages_;      ///< By number. One that is missing holds zeros.
    std::map<std::size_t, std::string_view> lent_;  ///< By place in the file.
};

}  // namespace spinodal
