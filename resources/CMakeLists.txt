file(GLOB_RECURSE files RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/kernels/*.cl presets/*.toml shaders/* icons/*.svg)
list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
# Random123's generator as one OpenCL source, since kernels are compiled where its headers may be missing.
set(philox ${CMAKE_CURRENT_BINARY_DIR}/philox.cl)
if(MSVC)
  set(preprocess /nologo /P /EP /TC /u /X /Fi${philox})
else()
  set(preprocess -E -P -x c -undef -nostdinc -o ${philox})
endif()
add_custom_command(
  OUTPUT ${philox}
  COMMAND ${CMAKE_CXX_COMPILER} ${preprocess} -D__OPENCL_VERSION__=120
          "-DR123_STATIC_INLINE=static inline" ${RANDOM123_INCLUDE_DIR}/Random123/philox.h
  VERBATIM)
list(APPEND files Random123/philox.cl)
list(APPEND paths ${philox})
add_custom_command(
  OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} "-DNAMES=${files}" "-DPATHS=${paths}" -DOUTPUT=embedded.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${paths}
  VERBATIM)
add_library(spinodal_resources STATIC embedded.cpp)
target_include_directories(spinodal_resources PUBLIC ${PROJECT_SOURCE_DIR})
