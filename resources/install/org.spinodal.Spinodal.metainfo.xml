<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.spinodal.Spinodal</id>
  <name>Spinodal</name>
  <summary>Phase separation, live on any GPU</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Type a free energy, drag a parameter, and watch the field, its spectrum and its energy respond. Spinodal solves
      Cahn-Hilliard, Allen-Cahn and their relatives in one, two and three dimensions, on a GPU or a CPU.
    </p>
    <p>It exports figures, movies, arrays and tables, and runs sweeps without a display.</p>
  </description>
  <launchable type="desktop-id">org.spinodal.Spinodal.desktop</launchable>
  <provides>
    <binary>spinodal</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
