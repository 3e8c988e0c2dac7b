#pragma once

#include <QWidget>

#include "engine/model/scenario/keys.hpp"

class QHBoxLayout;
class QLabel;

namespace spinodal {

class Session;

/// The control of one scenario key, with its error beneath it. The part that takes input has the key's path
/// as its object name.
class KeyEditor : public QWidget {
public:
    /// Shows the scenario's value, unless a refused text is waiting to be mended.
    void refresh();

protected:
    KeyEditor(Session& session, const Key& key);

    virtual void show_key(const Key& key) = 0;

    /// Adds the part that takes input, or another one.
    void add_input(QWidget* input, int stretch);
    void add_part(QWidget* part, int stretch);

    /// Returns whether the text was taken.
    bool commit(const QString& text);
    /// Hides it, and shows the scenario's value again.
    void clear_error();
    bool has_error() const;
    virtual void show_error(const std::string& message);
    virtual void hide_error();
    Session& session() const { return session_; }
    const std::string& path() const { return path_; }

    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    Session& session_;
    std::string path_;
    QHBoxLayout* row_;
    QLabel* error_;
};

/// The kind of editor that suits the key.
KeyEditor* make_key_editor(Session& session, const std::string& path);
KeyEditor* make_choice_editor(Session& session, const Key& key);
KeyEditor* make_table_editor(Session& session, const Key& key);

}  // namespace spinodal
