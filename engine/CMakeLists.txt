# The simulation, its files and its studies, with no Qt.
set(system posix)
if(WIN32)
  set(system windows)
endif()
file(GLOB sources CONFIGURE_DEPENDS analysis/*.cpp */*/*.cpp support/system/${system}/*.cpp)
add_library(spinodal_engine STATIC ${sources})
compile_by_folder(spinodal_engine)
target_include_directories(spinodal_engine SYSTEM PUBLIC ${CLHPP_INCLUDE_DIR}
                           PRIVATE ${VKFFT_INCLUDE_DIR})
target_compile_definitions(spinodal_engine
  PUBLIC CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120
         CL_HPP_ENABLE_EXCEPTIONS
  PRIVATE VKFFT_BACKEND=3 PCRE2_CODE_UNIT_WIDTH=8)
target_link_libraries(spinodal_engine
  PUBLIC spinodal_resources OpenCL::OpenCL Threads::Threads fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE tomlplusplus::tomlplusplus Eigen3::Eigen TIFF::TIFF PNG::PNG HDF5::HDF5 ZLIB::ZLIB ICU::uc OpenSSL::Crypto
          pugixml::pugixml ${PCRE2_LIBRARY} ${ZIP_LIBRARY} ${MATIO_LIBRARY} ${NETPBM_LIBRARY} ${FFTW_LIBRARY}
          ${UV_LIBRARY} FastFloat::fast_float ${CMAKE_DL_LIBS})
if(TEEM_LIBRARY)
  target_compile_definitions(spinodal_engine PUBLIC SPINODAL_TEEM)
  target_link_libraries(spinodal_engine PRIVATE ${TEEM_LIBRARY})
endif()
if(NIFTI_LIBRARY)
  target_compile_definitions(spinodal_engine PUBLIC SPINODAL_NIFTI)
  target_include_directories(spinodal_engine SYSTEM PRIVATE ${NIFTI_INCLUDE_DIR})
  target_link_libraries(spinodal_engine PRIVATE ${NIFTI_LIBRARY})
endif()
# VkFFT's 30,000 lines only print kernels; optimising them costs minutes and gains nothing.
# They also cast 2⁶⁴ to an integer, which UBSan would stop at.
set_source_files_properties(device/fft/vkfft.cpp PROPERTIES COMPILE_OPTIONS
  "${unoptimised};$<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=float-cast-overflow>")

# A program links one of these two itself: the engine with Qt's decoders for JPEG, BMP and the like, or without.
add_library(spinodal_without_qt OBJECT io/raster/qt/absent.cpp)
target_link_libraries(spinodal_without_qt PUBLIC spinodal_engine)
if(SPINODAL_GUI)
  add_library(spinodal_with_qt OBJECT io/raster/qt/pictures.cpp)
  target_link_libraries(spinodal_with_qt PUBLIC spinodal_engine Qt6::Gui)
endif()

# MPI is a library of its own, which only --distributed loads.
if(SPINODAL_MPI)
  find_package(MPI REQUIRED COMPONENTS C)
  find_library(FFTW_MPI_LIBRARY fftw3_mpi REQUIRED)
  add_library(spinodal_mpi MODULE support/system/mpi/transport.cpp)
  target_include_directories(spinodal_mpi PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(spinodal_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(spinodal_mpi PRIVATE MPI::MPI_C ${FFTW_MPI_LIBRARY} ${FFTW_LIBRARY})
  set_target_properties(spinodal_mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                CXX_VISIBILITY_PRESET default)
  install(TARGETS spinodal_mpi LIBRARY DESTINATION lib/spinodal COMPONENT mpi)
endif()
