#pragma once

#include "engine/fft/pipeline.hpp"

namespace spinodal {

/// The fused back end for CPUs (kernels/fft/cpu/lanes.cl).
class LanePipeline : public Pipeline {
public:
    LanePipeline(std::shared_ptr<Context> context, const Workload& workload, const FusedShape& shape);

    Recipe recipe() const override { return {"fused", shape_}; }

protected:
    Pass assemble(PassKind kind, const Generated& pass) const override;
    void run_modes(const Kernel& kernel) override;
    void run_cells(const Kernel& kernel, PassKind kind) override;
    bool inverse_keeps_input() const override { return !middle_; }

private:
    struct Middle {
        Kernel forward;
        Kernel inverse;
    };

    cl::Program build_along(int axis, const std::string& path, const Generated& pass = {}) const;

    FusedShape shape_;
    std::size_t tiles_;
    std::size_t row_groups_;
    /// Whole groups of rows, and one row more, so that tiles are no power of two apart.
    std::size_t height_;
    Buffer work_;
    Buffer tables_;
    std::optional<Middle> middle_;
};

}  // namespace spinodal
