#pragma once

#include <QTimer>

#include "engine/model/editing/edits.hpp"
#include "ui/panels/key_editor.hpp"

class QToolButton;

namespace spinodal {

class FormulaBox;

/// The control of a formula. It marks a fault as soon as the typing pauses, and offers to make sliders of
/// names that it does not know.
class FormulaEditor : public KeyEditor {
public:
    FormulaEditor(Session& session, const Key& key);

protected:
    FormulaBox& box() const { return *box_; }
    /// The text that stands for the key's value.
    virtual std::string text_of(const Key& key) const;
    /// The user has applied the text or given it up, with the keyboard or by leaving the box.
    virtual void finish(bool /*has_left*/) {}

    void show_key(const Key& key) override;
    void show_error(const std::string& message) override;
    void hide_error() override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    Edits typed() const;
    void check();
    void enter(bool has_left);
    void add_sliders();

    FormulaBox* box_;
    QToolButton* offer_;
    Edits sliders_;  ///< For the unknown names.
    QString shown_;
    QTimer pause_;
};

}  // namespace spinodal
