#pragma once

#include <QIcon>
#include <string>

namespace spinodal {

/// One of resources/icons, in the colour of the theme's text.
QIcon icon(const std::string& name);

}  // namespace spinodal
