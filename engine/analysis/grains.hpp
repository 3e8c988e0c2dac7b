#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/device/fft/pipeline.hpp"
#include "engine/device/shapes/labelling.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// Counts the grains of each family of fields. A grain is a connected piece in which one member is the
/// largest, and above a quarter of the largest value of any. It counts once it reaches half of that value,
/// which leaves out the specks where boundaries meet. Cells that share only a corner are joined too, or the
/// tip of a thin grain would count as another.
class GrainCounter {
public:
    explicit GrainCounter(const Pipeline& pipeline);

    /// The values of Scenario::grain_columns(): the number of grains, and the mean and the standard deviation
    /// of their radii. Those are the radii of balls, discs or segments of the same volumes. `labels` are
    /// those of any
    /// sparse family.
    std::vector<Measure> measures(const Scenario& scenario, const Buffer& fields, const Buffer* labels,
                                  const Sample& sample);

private:
    using Sizes = std::array<double, 2>;  ///< The cells of a piece, and those of its core.

    std::vector<Sizes> joined_over_slabs(std::vector<Sizes> own);
    std::vector<double> volumes(const Buffer& fields, const Buffer* labels, int first, int count,
                                double largest);

    const Pipeline& pipeline_;
    Kernel find_owners_;
    Memory owners_;
    Labelling pieces_;
};

}  // namespace spinodal
