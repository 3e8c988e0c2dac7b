#pragma once

#include <memory>

#include "engine/compute/buffer.hpp"
#include "engine/fft/grid.hpp"

namespace spinodal {

/// VkFFT's unscaled transforms of `batch` arrays in one buffer, in place. Real rows are padded to 2 (NX/2 +
/// 1) numbers.
class Plan {
public:
    enum class Kind { real, complex };

    Plan(const cl::CommandQueue& queue, const Buffer& data, const Size3& size, std::size_t batch, Kind kind,
         Precision precision);
    ~Plan();

    void forward();
    void inverse();

private:
    struct Library;
    std::unique_ptr<Library> library_;
};

}  // namespace spinodal
