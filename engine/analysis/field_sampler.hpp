#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/analysis/section.hpp"
#include "engine/device/fft/pipeline.hpp"

namespace spinodal {

/// Samples the fields and their spectra on the device (kernels/analysis/picture.cl).
class FieldSampler {
public:
    /// What a picture is made from: one of the fields or spectra in a buffer or, given their figures, a
    /// composite of all, which for spectra is their sum.
    struct Input {
        const Buffer& source;
        int field = 0;
        std::span<const FieldFigures> composite = {};
        Mirror mirror = {};  ///< Not for spectra.
        /// For a composite with a sparse family: its labels, and the field of its first slot.
        const Buffer* labels = nullptr;
        std::size_t first_slot = 0;
    };

    explicit FieldSampler(const Pipeline& pipeline);
    /// Starts to build its kernels, for one that is made later.
    static Program build(const Pipeline& pipeline);

    /// Enqueues a picture. The floats stay valid until the next picture of that quantity.
    const Buffer& enqueue(Quantity quantity, const Input& input, const Section& section,
                          const Region& region);

    /// A picture, brought to the host.
    Picture read(Quantity quantity, const Input& input, const Section& section, const Region& region);

private:
    FieldSampler(const Pipeline& pipeline, const Program& program);

    const Pipeline& pipeline_;
    Kernel sections_;
    Kernel powers_;
    Kernel volumes_;
    PerQuantity<std::optional<Buffer>> outputs_;
    std::optional<Buffer> inks_;  ///< Where they are too many for an argument.
};

}  // namespace spinodal
