#pragma once

#include "engine/fft/fused_shape.hpp"
#include "engine/fft/pipeline.hpp"

namespace spinodal {

/// The back end for one field on a periodic 2D grid of powers of two: a whole trip is two launches
/// (kernels/fused_pass.cl). Spectra are stored [kx][ky].
class FusedPipeline : public Pipeline {
public:
    FusedPipeline(std::shared_ptr<Context> context, const Grid& grid, Precision precision,
                  const FusedShape& shape);

    Recipe recipe() const override { return {"fused", shape_}; }

protected:
    Pass assemble(Stages stages, const std::string& source) const override;
    void run_modes(const Kernel& kernel) override;
    void run_cells(const Kernel& kernel, Stages stages) override;
    bool inverse_keeps_input() const override { return true; }

private:
    /// The distances between the work array's tiles, and its size, in complex numbers.
    struct Tiling {
        std::size_t stride_x;
        std::size_t stride_y;
        std::size_t size;
    };
    Tiling tile() const;

    FusedShape shape_;
    Tiling tiling_;
    std::size_t twiddles_;
    Buffer work_;  ///< The tiles, and then that many twiddles.
};

}  // namespace spinodal
