#pragma once

#include <CL/opencl.hpp>
#include <functional>

namespace spinodal {

/// The warm time of what `enqueue` puts on the queue, launches included: the median of five batches that take
/// about `budget` seconds together, or of fewer where single calls are too slow for that.
double seconds_per_call(const cl::CommandQueue& queue, const std::function<void()>& enqueue, double budget);

}  // namespace spinodal
