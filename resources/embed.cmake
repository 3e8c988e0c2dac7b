# Writes OUTPUT, a C++ source that holds each of PATHS as text, under its entry in NAMES.
set(entries "")
foreach(file path IN ZIP_LISTS NAMES PATHS)
  file(READ "${path}" text)
  string(APPEND entries "        {\"${file}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"resources/embedded.hpp\"

const spinodal::EmbeddedFiles& spinodal::embedded_files() {
    static const EmbeddedFiles files{
${entries}    };
    return files;
}
")
