#pragma once

#include <functional>

#include "engine/device/compute/queue.hpp"

namespace spinodal {

/// The warm time of what `enqueue` puts on the queue, launches included: the median of five batches that take
/// about `budget` seconds together, or of fewer where single calls are too slow for that.
double seconds_per_call(const Queue& queue, const std::function<void()>& enqueue, double budget);

}  // namespace spinodal
