#pragma once

#include <string>
#include <vector>

namespace spinodal {

/// One way to do a transform.
struct Variant {
    enum class Algorithm { cooley_tukey, stockham, high_radix, vkfft, copy };
    /// Where a classic algorithm keeps the points between passes; `multi` launches a kernel for each.
    enum class Memory { global, local, multi };
    enum class Arrays { interleaved, split, images };

    std::string name;
    std::string change;  ///< One line on what sets it apart.
    Algorithm algorithm;
    Memory memory = Memory::local;
    Arrays arrays = Arrays::interleaved;
    bool computes_twiddles = false;
};

/// Each classic algorithm with one thing changed at a time, then the two that the solver uses, and a copy.
std::vector<Variant> all_variants();

}  // namespace spinodal
