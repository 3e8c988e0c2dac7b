#pragma once

#include <H5Cpp.h>

#include <functional>
#include <mutex>

namespace spinodal {

/// The HDF5 library is not thread-safe. Every use of it holds this lock.
std::unique_lock<std::mutex> lock_hdf5();

/// Calls `read`, which parses a file of that size that no checksum vouches for. The library crashes or hangs
/// on some damaged files, so a copy of this process tries first, and its death becomes an InputError. The
/// caller holds the lock.
void read_untrusted(std::uintmax_t bytes, const std::function<void()>& read);

/// Calls `use` on the file that those bytes hold, under the lock and as `read_untrusted` does. Throws an
/// InputError with the cause alone.
void with_hdf5_image(std::string_view bytes, const std::function<void(const H5::H5File&)>& use);

/// Calls `read`, and turns an exception of the library into an InputError. That says that the file is newer
/// than the library, where this was the fault, and else `damage`. The caller holds the lock.
void with_input_errors(const char* damage, const std::function<void()>& read);

/// Visits each dataset with its path, such as "fields/c". Links to other files are not followed.
void for_each_dataset(const H5::H5File& file,
                      const std::function<void(const std::string&, const H5::DataSet&)>& visit);

/// Whether the first few kilobytes of a file are those of an HDF5 file, which may have a block of other bytes
/// in front.
bool has_hdf5_signature(std::string_view start);

}  // namespace spinodal
