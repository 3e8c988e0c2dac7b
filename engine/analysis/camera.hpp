#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/analysis/section.hpp"
#include "engine/fft/pipeline.hpp"

namespace spinodal {

/// Samples the fields and their spectra on the device (kernels/analysis/picture.cl).
class Camera {
public:
    /// What a picture is made from: one of the fields or spectra in a buffer or, given their figures, a
    /// composite of all.
    struct Motif {
        const Buffer& source;
        int field = 0;
        std::span<const FieldFigures> composite = {};
    };

    explicit Camera(const Pipeline& pipeline);

    /// Enqueues a picture. The floats stay valid until the next picture of that quantity.
    const Buffer& shoot(Quantity quantity, const Motif& motif, const Section& section, const Region& region);

    /// A section, brought to the host.
    Picture develop(Quantity quantity, const Motif& motif, const Section& section, const Region& region);

private:
    Camera(const Pipeline& pipeline, const cl::Program& program);

    const Pipeline& pipeline_;
    PerQuantity<Kernel> kernels_;
    PerQuantity<std::optional<Buffer>> films_;
};

}  // namespace spinodal
