#pragma once

#include "engine/device/fft/pipeline.hpp"

namespace spinodal {

/// The fused back end for GPUs (kernels/device/fft/gpu/work.cl): a cycle is two launches in 2D, and four in
/// 3D.
class FusedPipeline : public Pipeline {
public:
    FusedPipeline(std::shared_ptr<Context> context, const Workload& workload, const FusedShape& shape);

    Recipe recipe() const override { return {"fused", shape_}; }

protected:
    Pass::Kernels assemble(const PassSource& source) const override;
    void make_room(std::size_t channels) override;
    void run_modes(Kernel& kernel, const Launch& launch) override;
    void run_cells(Kernel& kernel, const Launch& launch) override;
    void run_between(Direction direction, const Launch& launch) override;
    void run_chain(Kernel& kernel, Channels channels, int from, int to) override;
    bool reads_control_block() const override { return true; }
    bool inverse_keeps_input() const override { return last_axis() == 1; }

private:
    /// The distances between the work array's tiles and planes, in complex numbers.
    struct Tiling {
        std::size_t stride_x;
        std::size_t stride_y;
        std::size_t plane;
    };
    struct Middle {
        Kernel forward;
        Kernel inverse;
    };

    Tiling tile() const;
    int last_axis() const { return grid().size[2] > 1 ? 2 : 1; }
    /// The modes along x that the work array holds.
    std::size_t work_x() const {
        return FusedShape::packs(grid()) ? grid().size[0] / 2 + 1 : layout().modes_x;
    }
    /// Rows that hold several channels at once give each work-item fewer points.
    const GroupFft& fft_along(int axis, std::size_t channels) const {
        return axis == 0 && channels > 1 && wide_rows_ ? *wide_rows_ : ffts_[axis];
    }
    /// The work-groups of the stage along an axis, for so many channels.
    std::size_t groups_along(int axis, std::size_t channels) const;
    std::size_t chain_items() const;
    /// With the stages along those axes.
    Program build_along(const std::vector<int>& axes, std::size_t channels, const std::string& path,
                        const Generated& pass = {}) const;
    void run_along(int axis, Kernel& kernel, std::size_t channels) const;

    FusedShape shape_;
    std::vector<GroupFft> ffts_;  ///< Along each axis.
    std::optional<GroupFft> wide_rows_;
    Tiling tiling_;
    Buffer work_;
    Buffer tables_;
    Buffer counters_;
    std::optional<Middle> middle_;
};

}  // namespace spinodal
