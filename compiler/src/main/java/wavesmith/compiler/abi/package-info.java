/** How kernels receive their inputs, and how functions call each other, as LLVM's AMDGPU conventions have it. */
@NullMarked
package wavesmith.compiler.abi;

import org.jspecify.annotations.NullMarked;
