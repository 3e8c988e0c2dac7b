#pragma once

#include "engine/compiler/schedule/schedule.hpp"

namespace spinodal {

/// Decides what each step stores and reads, and in which slots. A load is stored for any later user, and so
/// is a slow function. All else is worked out again.
void plan_memory(Schedule& schedule);

}  // namespace spinodal
