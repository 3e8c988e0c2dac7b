#pragma once

#include <QMenu>

#include "engine/model/editing/terms.hpp"

namespace spinodal {

class Session;

/// "Add a term": what the model lacks, each with a working default, and new names of each kind.
class TermMenu : public QMenu {
public:
    TermMenu(Session& session, QWidget* parent);

private:
    void list();
    void list_terms_of(QMenu& menu, const Field& field);
    void add_terms(QMenu& menu, const std::vector<Term>& terms);
    /// Asks for a name until the key `before` + name + `after` takes the value.
    void add_name(const char* kind, const QString& title, const char* help, const std::string& before,
                  const std::string& after, const std::string& value);

    Session& session_;
};

}  // namespace spinodal
