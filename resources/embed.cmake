# Writes OUTPUT, a C++ source that holds each of FILES (relative to ROOT) as text.
set(entries "")
foreach(file IN LISTS FILES)
  file(READ "${ROOT}/${file}" text)
  string(APPEND entries "        {\"${file}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"resources/embedded.hpp\"

const spinodal::EmbeddedFiles& spinodal::embedded_files() {
    static const EmbeddedFiles files{
${entries}    };
    return files;
}
")
