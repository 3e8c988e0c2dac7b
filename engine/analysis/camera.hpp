#pragma once

#include "engine/analysis/section.hpp"
#include "engine/fft/pipeline.hpp"

namespace spinodal {

/// Samples sections of the field and the spectrum on the device (kernels/picture.cl).
class Camera {
public:
    explicit Camera(const Pipeline& pipeline);

    /// Enqueues a picture of `source`, a field or a spectrum. The floats stay valid until the next picture
    /// of that quantity.
    const Buffer& shoot(Quantity quantity, const Buffer& source, const Section& section,
                        const Region& region);

    /// The same, brought to the host.
    Picture develop(Quantity quantity, const Buffer& source, const Section& section, const Region& region);

private:
    Camera(const Pipeline& pipeline, const cl::Program& program);

    const Pipeline& pipeline_;
    PerQuantity<Kernel> kernels_;
    PerQuantity<std::optional<Buffer>> films_;
};

}  // namespace spinodal
