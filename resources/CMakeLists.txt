file(GLOB_RECURSE files RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/kernels/*.cl presets/*.toml shaders/* icons/*.svg)
list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
add_custom_command(
  OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} "-DNAMES=${files}" "-DPATHS=${paths}" -DOUTPUT=embedded.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${paths}
  VERBATIM)
add_library(spinodal_resources STATIC embedded.cpp)
target_include_directories(spinodal_resources PUBLIC ${PROJECT_SOURCE_DIR})
