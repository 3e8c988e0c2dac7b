#pragma once

#include <functional>
#include <string>
#include <vector>

class QWidget;

namespace spinodal {

using TableReader = std::function<void(const std::vector<std::string>& columns, const std::string& decimal)>;

/// Calls `read` first with no columns and no decimal mark, and again with each that
/// it turns out to need and the user gives. Any other exception passes.
void read_with_questions(QWidget* parent, const TableReader& read);

}  // namespace spinodal
