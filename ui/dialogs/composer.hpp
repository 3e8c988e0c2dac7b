#pragma once

#include <future>

#include "ui/publish/figure_maker.hpp"
#include "ui/widgets/form_dialog.hpp"

class QListWidget;
class QMenu;

namespace spinodal {

class DrawingForm;
class Session;

/// Lays out the scenario's [figure], with a preview, and writes it. The runs must stand still while it is
/// open.
class Composer : public FormDialog {
public:
    /// What the window has on show.
    struct Screen {
        std::vector<Drawing> views;   ///< Those of the field, one for each quantity.
        std::vector<Drawing> others;  ///< The spectrum and the charts.
        std::map<std::string, PlotData> with_overlays;
    };

    /// Without a [figure], it starts with the views and the energy. Any `added` panel joins the figure.
    Composer(Session& session, Screen screen, const std::optional<Drawing>& added, QWidget* parent);
    ~Composer() override;

    /// Whether the preview is that of the present settings, or an error says why not.
    bool is_up_to_date() const { return !is_outdated_ && !working_.valid(); }
    /// Asks where to write the figure, and hands it to `on_export`.
    void accept() override;
    std::function<void(const Sheet&)> on_export;

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Preview {
        std::optional<Sheet> sheet;
        QImage image;
        QString error;
    };

    QWidget* make_panel_list();
    QWidget* make_page_controls();
    void list_additions(QMenu& menu);
    Drawing as_on_screen(const std::string& name) const;
    void add_panel(const Drawing& panel);
    void move_panel(int by);
    /// Stores the layout in the scenario, and renews the list and the preview.
    void store(int selected);
    void show_panels(int selected);
    void follow_preview();
    void finish_preview();

    Session& session_;
    Screen screen_;
    FigureLayout layout_;
    FigureMaker maker_;
    QListWidget* list_;
    DrawingForm* form_;
    QLabel* preview_;
    QLabel* size_;
    std::optional<Sheet> sheet_;
    bool is_outdated_ = true;
    std::stop_source stop_;
    std::future<Preview> working_;
};

}  // namespace spinodal
