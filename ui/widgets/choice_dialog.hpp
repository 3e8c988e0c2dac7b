#pragma once

#include <optional>

#include "engine/support/error.hpp"

class QWidget;

namespace spinodal {

/// Asks what a file has left open. Nothing where the user cancels.
std::optional<std::string> ask_choice(QWidget* parent, const OpenChoice& choice);

/// With x first; empty where the user cancels.
std::vector<std::int64_t> ask_raw_size(QWidget* parent);

}  // namespace spinodal
