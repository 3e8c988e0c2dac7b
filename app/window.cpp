#include "app/commands.hpp"
namespace spinodal { void window_command(const Options&) {} }
