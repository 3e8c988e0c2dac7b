#pragma once

#include "engine/fft/pipeline.hpp"
#include "engine/fft/plan.hpp"

namespace spinodal {

/// The back end for any grid: VkFFT's transforms, with the pointwise maps as kernels between them.
/// Complex transforms take twice the memory and time, and serve where VkFFT has no real one.
/// Between walls, cosine transforms are made from the same FFTs (kernels/cosine.cl).
class VkfftPipeline : public Pipeline {
public:
    VkfftPipeline(std::shared_ptr<Context> context, const Grid& grid, Precision precision, Plan::Kind kind,
                  std::size_t fields);

    std::string name() const override { return "vkfft"; }

protected:
    Pass assemble(Stages stages, const std::string& source) const override;
    void run_modes(const Kernel& kernel) override;
    void run_cells(const Kernel& kernel, Stages stages) override;
    bool inverse_keeps_input() const override { return walls_.has_value(); }

private:
    struct Walls {
        Buffer coefficients;  ///< The next input of the inverse, and then a table.
        Kernel unfold;        ///< From there to the work array.
    };

    std::string shared_source() const;

    Plan::Kind kind_;
    std::size_t row_places_;  ///< The complex numbers in a row of the work array,
    std::size_t places_;      ///< and in its part for one field.
    Buffer work_;
    Plan plan_;
    std::optional<Walls> walls_;
};

}  // namespace spinodal
