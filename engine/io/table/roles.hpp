#pragma once

#include "engine/io/table/foreign_table.hpp"
#include "engine/support/error.hpp"

namespace spinodal {

/// What a column of someone's table is wanted for.
struct Role {
    std::string name;
    /// For its heading in lower case, without accents, units or punctuation. The best comes first.
    std::vector<std::string> patterns;
};

/// Two roles that a table must fill, and perhaps a third that it may.
struct Roles {
    std::vector<Role> all;
    /// Files of this kind have them first and in this order, whatever stands above them.
    bool have_usual_order = false;
};

/// The headings do not tell which columns to take.
class AmbiguousColumns : public InputError {
public:
    AmbiguousColumns(const std::string& message, std::vector<std::string> names, Roles roles)
        : InputError(message), names(std::move(names)), roles(std::move(roles)) {}

    std::vector<std::string> names;
    Roles roles;
};

/// The place of the column for each role that is filled. `choices` are their headings or their numbers, from
/// 1; without them, they are looked for. `path` is for messages.
std::vector<int> columns_for(const Roles& roles, const ForeignTable& table, const std::string& path,
                             const std::vector<std::string>& choices);

}  // namespace spinodal
