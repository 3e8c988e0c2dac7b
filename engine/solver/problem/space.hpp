#pragma once

#include "engine/device/fft/pipeline.hpp"
#include "engine/device/sparse/masked_domain.hpp"

namespace spinodal {

/// Where the fields live, and so what a state is: their spectra on the whole box, or their values at the
/// points of a mask (kernels/solver/state.cl).
class Space {
public:
    explicit Space(Pipeline& pipeline, Outline outline = {});

    Pipeline& pipeline() const { return pipeline_; }
    const Grid& grid() const { return pipeline_.grid(); }
    /// Null without a mask.
    MaskedDomain* domain() { return mask_ ? &mask_->domain : nullptr; }
    bool is_inside(std::size_t cell) const { return !mask_ || mask_->domain.inside()[cell]; }
    bool is_masked() const { return mask_.has_value(); }

    /// The points of all ranks together.
    double all_points() const { return static_cast<double>(mask_ ? points() : grid().cells()); }
    /// This rank's values of one field in real space, and its entries in a state.
    std::size_t points() const { return mask_ ? mask_->domain.points() : pipeline_.cells(); }
    std::size_t entries_each() const { return mask_ ? points() : pipeline_.layout().modes(); }
    Buffer make_state(std::size_t components) const {
        return pipeline_.make_buffer((mask_ ? 1 : 2) * components * entries_each());
    }
    Buffer make_state() const { return make_state(pipeline_.fields()); }
    /// What kernels/solver/places.cl needs.
    Generated macros() const;
    const cl::Buffer& mesh() const { return mask_ ? mask_->domain.table() : no_mesh_; }

    /// For the transform of a state in a mask, with zeros around it.
    Places places() const { return {mask_->domain.point_of_cell(), static_cast<int>(points())}; }

    void to_state(const Buffer& fields, Buffer& state);
    void to_fields(const Buffer& state, Buffer& fields);
    void shift_mean(Buffer& state, std::size_t field, double shift) const;

private:
    struct Mask {
        MaskedDomain domain;
        Kernel gather;
        Kernel scatter;
    };

    Pipeline& pipeline_;
    std::optional<Mask> mask_;
    cl::Buffer no_mesh_ = index_buffer(pipeline_.queue(), {});
};

}  // namespace spinodal
