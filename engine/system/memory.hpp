#pragma once

#include <unistd.h>

#include <cstddef>

namespace spinodal {

/// The most bytes that copies of a run may take on the host: a third of the computer's memory.
inline std::size_t spare_memory() {
    return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) *
           static_cast<std::size_t>(sysconf(_SC_PAGESIZE)) / 3;
}

}  // namespace spinodal
