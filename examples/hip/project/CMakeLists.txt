cmake_minimum_required(VERSION 3.21)
project(histogram LANGUAGES HIP)

add_library(kernels STATIC scale.hip count.hip)
add_executable(histogram main.hip)
target_link_libraries(histogram PRIVATE kernels)
