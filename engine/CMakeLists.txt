# The simulation itself. Of Qt it uses only what reads pictures and arrays, and keeps the cache.
file(GLOB sources CONFIGURE_DEPENDS
     formula/*.cpp table/*.cpp hdf5/*.cpp raster/*.cpp scenario/*.cpp compute/*.cpp fft/*.cpp sparse/*.cpp
     solver/*.cpp analysis/*.cpp runtime/*.cpp)
add_library(spinodal_engine STATIC ${sources})
target_include_directories(spinodal_engine SYSTEM PRIVATE ${VKFFT_INCLUDE_DIR} ${RANDOM123_INCLUDE_DIR})
target_compile_definitions(spinodal_engine
  PUBLIC CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120
         CL_HPP_ENABLE_EXCEPTIONS
  PRIVATE VKFFT_BACKEND=3)
target_link_libraries(spinodal_engine
  PUBLIC spinodal_resources OpenCL::OpenCL Threads::Threads fmt::fmt
  PRIVATE tomlplusplus::tomlplusplus Eigen3::Eigen Qt6::Gui TIFF::TIFF HDF5::HDF5 ZLIB::ZLIB ${ZIP_LIBRARY}
          ${MATIO_LIBRARY} ${NETPBM_LIBRARY})
# VkFFT's 30,000 lines only print kernels; optimising them costs minutes and gains nothing.
# They also cast 2⁶⁴ to an integer, which UBSan would stop at.
set_source_files_properties(fft/vkfft.cpp PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=float-cast-overflow")

# Files, and the runs, sweeps and timings that fill them: Qt's images, JSON and atomic writes, but no widgets and no display.
file(GLOB sources CONFIGURE_DEPENDS io/*.cpp study/*.cpp workbench/*.cpp)
add_library(spinodal_io STATIC ${sources})
target_link_libraries(spinodal_io PUBLIC spinodal_engine Qt6::Gui PRIVATE HDF5::HDF5 ${FFTW_LIBRARY})
