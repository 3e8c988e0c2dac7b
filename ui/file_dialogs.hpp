#pragma once

#include <QString>

class QWidget;

namespace spinodal {

inline constexpr const char* picture_filter =
    "Picture or array (*.png *.tif *.tiff *.jpg *.jpeg *.bmp *.pgm *.ppm *.pbm *.pnm *.npy *.npz *.h5 *.hdf5 "
    "*.mat *.vti *.vtk *.nrrd *.nhdr *.mrc *.mrcs *.rec *.nii *.ang *.ctf *.dream3d *.raw *.gz *.zip *.csv "
    "*.tsv *.txt *.dat)";
inline constexpr const char* table_filter = "Table (*.csv *.tsv *.txt *.dat)";

/// Whether the path has one of the filter's endings.
bool matches(const QString& filter, const QString& path);

/// Each starts in the folder last used, and returns nothing when cancelled.
QString ask_file_to_open(QWidget* parent, const QString& title, const QString& filter);

/// A name typed without an ending gets that of the chosen filter. A filter reads "Words (*.ending)".
QString ask_file_to_write(QWidget* parent, const QString& title, const QString& suggestion,
                          const QStringList& filters);

QString ask_folder(QWidget* parent, const QString& title);

}  // namespace spinodal
