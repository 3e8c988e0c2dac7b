#pragma once

#include "engine/compiler/schedule/schedule.hpp"
#include "engine/device/stencil/mesh.hpp"
#include "engine/device/stencil/piece_means.hpp"

namespace spinodal {

/// What kernels/device/stencil/places.cl and kernels/solver/state.cl need, for a rank with those cells.
Generated space_macros(const Grid& grid, bool is_spectral, const Outline& outline, Stretch own);

/// For a slab of that grid. Without a device, they are those of a usual GPU.
DeviceLimits limits_of(const Device* device, const Grid& grid, const Slab& slab, Precision precision,
                       std::size_t channels);

/// Where the fields live, and what a state is (kernels/solver/state.cl). For spectral derivatives it is their
/// spectra. For stencils it is their values in the cells of the box, with zeros outside any mask.
class Space {
public:
    Space(Pipeline& pipeline, bool is_spectral, Outline outline = {});

    Pipeline& pipeline() const { return pipeline_; }
    const Grid& grid() const { return pipeline_.grid(); }
    bool is_spectral() const { return !copy_inside_; }
    bool is_masked() const { return !inside_.empty(); }
    /// Of a cell of the box.
    bool is_inside(std::size_t cell) const { return inside_.empty() || inside_[cell]; }
    /// The cells inside, on all ranks together and on this one.
    double domain_cells() const { return domain_cells_; }
    double own_domain_cells() const { return own_domain_cells_; }

    /// The weight of each cell of the box, or nothing where all are 1; and their sum over the domain.
    std::span<const double> weights() const { return weights_; }
    double domain_weight() const { return domain_weight_; }
    double volume() const { return cell_volume() * domain_weight_; }
    /// The true volume of a cell of weight 1.
    double cell_volume() const {
        return volume_scale_ * grid().volume() / static_cast<double>(grid().cells());
    }

    /// The entries of one field in this rank's state.
    std::size_t entries_each() const {
        return is_spectral() ? pipeline_.layout().modes() : pipeline_.cells();
    }
    Buffer make_state(std::size_t components) const {
        return pipeline_.make_buffer((is_spectral() ? 2 : 1) * components * entries_each());
    }
    Buffer make_state() const { return make_state(pipeline_.fields()); }

    const Generated& macros() const { return macros_; }
    /// Null for a plain box without maps.
    const Memory& mesh() const { return mesh_; }
    /// Gives the mesh the labels of a sparse family's slots.
    void set_labels(const Buffer& labels);
    DeviceLimits limits() const;
    /// For stencils. The first call finds the pieces, and starts to build their kernels.
    PieceMeans& piece_means();

    /// For stencils, the two buffers may be the same.
    void to_state(const Buffer& fields, Buffer& state);
    void to_fields(const Buffer& state, Buffer& fields);
    /// Multiplies each component in each cell by the weight of that cell.
    void weigh(Buffer& values);
    void shift_mean(Buffer& state, std::size_t field, double shift);

    /// How often the rates, or a product with their Jacobian, have been worked out in it.
    std::int64_t evaluations = 0;
    /// The iterations of all solves within the equations.
    std::int64_t solve_iterations = 0;

private:
    Pipeline& pipeline_;
    Generated macros_;
    std::vector<double> weights_;
    Memory mesh_;
    std::size_t first_label_byte_;
    Outline::Flags inside_;
    double domain_cells_;
    double own_domain_cells_;
    double domain_weight_;
    double volume_scale_;

    std::optional<Kernel> copy_inside_;
    std::optional<Kernel> shift_inside_;
    std::optional<Kernel> weigh_;
    std::optional<PieceMeans> piece_means_;
};

}  // namespace spinodal
