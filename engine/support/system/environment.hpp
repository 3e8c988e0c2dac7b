#pragma once

#include <cstddef>
#include <string>

namespace spinodal {

/// Empty where it is not set.
std::string environment_variable(const char* name);
void set_environment_variable(const char* name, const std::string& value);
/// Leaves one that is set as it is, even if that is empty.
void default_environment_variable(const char* name, const std::string& value);

/// Each is empty where it is not known.
std::string home_folder();
std::string own_program();

bool errors_go_to_terminal();

/// The cores that this process may run on, which a scheduler or `taskset` makes fewer than the computer's.
int usable_cores();

/// The most bytes that copies of a run may take on the host: a third of the computer's memory.
std::size_t spare_memory();

}  // namespace spinodal
