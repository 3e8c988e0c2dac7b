#pragma once

#include "engine/run/live/frame.hpp"
#include "engine/run/live/report.hpp"

namespace spinodal {

/// Shows the field that a request starts from, coarsely and with no kernel. It shows nothing where that
/// field is at fault, which the run will then report.
void publish_preview(const Request& request, const Section& section, FrameTarget& target);

}  // namespace spinodal
